amble_tests(store USES store)
