amble_tests(dom USES dom)
