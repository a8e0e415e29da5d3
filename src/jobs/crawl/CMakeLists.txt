amble_module(
    USES base formats/diff formats/dom formats/html formats/robots formats/url engine/gate
        engine/loop engine/net engine/page engine/render engine/settings engine/store engine/warc
        results/gaps jobs/crawl/traps
    PACKAGES nlohmann_json)
