amble_tests(USES formats/url jobs/crawl/traps)
