amble_tests(RUNS_AMBLE USES cluster/schema support/postgres)
