amble_tests(RUNS_AMBLE USES results/search)
