amble_module(crawl USES engine traps PACKAGES nlohmann_json)
