amble_tests(USES formats/dom)
