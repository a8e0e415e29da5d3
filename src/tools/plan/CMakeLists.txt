amble_module(
    USES base base/markup engine/gate engine/settings engine/store jobs/audit jobs/crawl jobs/watch
    PACKAGES nlohmann_json)
