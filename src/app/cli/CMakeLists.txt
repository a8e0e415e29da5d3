amble_module(
    USES base base/serve formats/diff formats/html formats/robots engine/control engine/gate
        engine/loop engine/remembered engine/settings engine/store results/crawl_report
        results/dead_links results/export results/search results/verify jobs jobs/audit
        jobs/audit/checks jobs/audit/compare jobs/crawl/program jobs/watch tools/about tools/fsck
        tools/plan tools/purge tools/setup tools/why cluster/control cluster/migrate cluster/read
        cluster/schema cluster/shared_crawl cluster/shared_watch cluster/worker app/demo app/manual
        app/ui
    PACKAGES CLI11 nlohmann_json)
