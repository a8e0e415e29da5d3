amble_tests(polite USES polite)
