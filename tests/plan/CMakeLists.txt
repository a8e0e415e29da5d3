amble_tests(plan RUNS_AMBLE USES plan)
