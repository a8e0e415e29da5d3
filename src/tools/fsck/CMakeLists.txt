amble_module(
    USES base formats/html formats/sitemap engine/control engine/gate engine/loop engine/net
        engine/remembered engine/settings engine/store engine/warc results/search jobs jobs/replay
    PACKAGES nlohmann_json)
