amble_module(USES base formats/dom formats/html formats/sitemap formats/url PACKAGES nlohmann_json)
