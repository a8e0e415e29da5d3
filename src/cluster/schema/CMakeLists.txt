amble_module(
    USES base formats/url engine/settings engine/store engine/warc results/gaps jobs jobs/crawl
        jobs/crawl/traps cluster/pg)
amble_embed_migrations(${module})
