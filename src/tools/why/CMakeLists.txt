amble_module(
    USES base base/schedule formats/robots formats/url engine/gate engine/settings engine/store
        results/verify jobs/crawl jobs/crawl/traps
    PACKAGES nlohmann_json)
