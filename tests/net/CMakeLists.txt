amble_tests(net USES net)
