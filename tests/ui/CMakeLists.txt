amble_tests(ui RUNS_AMBLE USES browser_support store PACKAGES cpp-httplib)
