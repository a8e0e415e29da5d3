amble_module(why USES crawl exclusions traps verify PACKAGES nlohmann_json)
