amble_tests(watch RUNS_AMBLE USES watch)
