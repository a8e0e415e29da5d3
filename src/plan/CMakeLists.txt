amble_module(plan USES audit crawl exclusions watch PACKAGES nlohmann_json)
