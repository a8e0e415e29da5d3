amble_module(
    USES base formats/dom formats/html formats/sitemap formats/url engine/control engine/gate
        engine/net engine/settings engine/store engine/warc
    PACKAGES spdlog)
