amble_tests(crawl RUNS_AMBLE)
