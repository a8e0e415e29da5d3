amble_tests(cli RUNS_AMBLE)
