amble_tests(USES engine/store)
