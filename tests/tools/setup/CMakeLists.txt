amble_tests(RUNS_AMBLE USES tools/setup)
