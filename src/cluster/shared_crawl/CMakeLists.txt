amble_module(USES base engine/control engine/store jobs/crawl cluster/schema cluster/worker)
