amble_tests(RUNS_AMBLE USES support/browser)
