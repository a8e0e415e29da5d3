amble_tests(RUNS_AMBLE)
