amble_tests(USES base/markup)
