amble_tests(demo RUNS_AMBLE USES demo PACKAGES cpp-httplib)
