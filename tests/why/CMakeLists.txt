amble_tests(why RUNS_AMBLE USES why)
