amble_tests(RUNS_AMBLE USES jobs/watch)
