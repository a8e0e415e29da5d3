amble_tests(RUNS_AMBLE USES engine/warc support/browser support/postgres)
