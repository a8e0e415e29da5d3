amble_tests(USES formats/diff)
