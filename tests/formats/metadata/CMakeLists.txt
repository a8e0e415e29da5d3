amble_tests(USES formats/metadata)
