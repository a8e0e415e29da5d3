amble_module(
    USES base formats/html formats/robots formats/url engine/gate engine/loop engine/net
        engine/page engine/settings engine/store engine/warc jobs/crawl/traps
    PACKAGES nlohmann_json)
