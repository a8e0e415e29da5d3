amble_tests(RUNS_AMBLE USES engine/warc results/export)
