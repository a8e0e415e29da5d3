amble_tests(ui RUNS_AMBLE USES browser_support PACKAGES cpp-httplib)
