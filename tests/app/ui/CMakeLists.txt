amble_tests(RUNS_AMBLE USES engine/store support/browser PACKAGES cpp-httplib)
