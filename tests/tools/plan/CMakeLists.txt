amble_tests(RUNS_AMBLE USES engine/gate engine/settings tools/plan)
