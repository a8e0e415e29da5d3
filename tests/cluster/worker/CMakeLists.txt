amble_tests(RUNS_AMBLE USES cluster/worker)
