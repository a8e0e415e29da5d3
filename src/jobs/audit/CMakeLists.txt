amble_module(
    USES base formats/html formats/sitemap formats/url engine/control engine/gate engine/loop
        engine/net engine/page engine/render engine/settings engine/store engine/warc results/export
        jobs jobs/audit/checks jobs/audit/lab jobs/audit/report jobs/replay
    PACKAGES nlohmann_json)
