amble_module(
    USES base formats/html formats/robots formats/url engine/gate engine/loop engine/net
        engine/settings engine/store jobs/crawl/traps
    PACKAGES nlohmann_json)
