amble_module(
    USES engine/control engine/store jobs/crawl jobs/crawl/program cluster/schema cluster/worker)
