amble_tests(RUNS_AMBLE USES formats/document engine/store jobs/watch)
