amble_module(
    USES base formats/url engine/gate engine/store engine/warc results/dead_links results/export
        results/verify jobs/crawl/traps jobs/watch tools/why cluster/control cluster/pg
        cluster/schema)
