amble_module(crawl USES engine PACKAGES nlohmann_json)
