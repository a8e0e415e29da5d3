amble_module(
    USES base base/schedule formats/robots formats/url engine/gate engine/render engine/settings
        engine/store results/verify jobs jobs/crawl jobs/crawl/traps jobs/watch
    PACKAGES nlohmann_json)
