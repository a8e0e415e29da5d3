amble_tests(audit RUNS_AMBLE)
