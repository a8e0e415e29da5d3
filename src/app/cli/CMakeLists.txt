amble_module(
    USES base base/schedule base/serve formats/diff formats/html formats/robots engine/control
        engine/gate engine/loop engine/settings engine/store results/crawl_report
        results/dead_links results/export results/search results/verify jobs/audit
        jobs/audit/checks jobs/crawl jobs/watch jobs/watch/digest tools/about tools/fsck tools/plan
        tools/purge tools/setup tools/why cluster/control cluster/migrate cluster/read
        cluster/schema cluster/shared_crawl cluster/shared_watch app/demo app/manual app/ui
    PACKAGES CLI11 nlohmann_json)
