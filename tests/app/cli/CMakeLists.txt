amble_tests(RUNS_AMBLE USES engine/store)
