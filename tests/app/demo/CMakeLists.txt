amble_tests(RUNS_AMBLE USES app/demo PACKAGES cpp-httplib)
