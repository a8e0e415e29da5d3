amble_tests(RUNS_AMBLE USES cluster/control cluster/schema support/postgres)
