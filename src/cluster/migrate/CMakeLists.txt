amble_module(
    USES base engine/gate engine/settings engine/store jobs/crawl/program jobs/watch
        cluster/control cluster/schema cluster/shared_watch)
