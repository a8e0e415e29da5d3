amble_tests(RUNS_AMBLE USES engine/gate tools/plan)
