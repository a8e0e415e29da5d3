amble_module(
    USES base formats/html formats/sitemap formats/url engine/control engine/gate engine/loop
        engine/settings engine/store engine/warc results/search jobs/audit jobs/crawl jobs/watch
    PACKAGES nlohmann_json)
