amble_tests(RUNS_AMBLE USES engine/settings engine/store jobs support/browser PACKAGES cpp-httplib)
