amble_tests(setup RUNS_AMBLE USES setup)
