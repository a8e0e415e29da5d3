amble_tests(RUNS_AMBLE USES engine/control engine/settings engine/store)
