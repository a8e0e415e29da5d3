amble_tests(RUNS_AMBLE USES engine/net tools/about)
