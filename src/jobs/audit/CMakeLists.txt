amble_module(
    USES base formats/html formats/sitemap formats/url engine/gate engine/loop engine/render
        engine/settings engine/store engine/warc results/export jobs jobs/audit/checks
        jobs/audit/report
    PACKAGES nlohmann_json)
