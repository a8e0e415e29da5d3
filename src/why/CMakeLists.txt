amble_module(why USES exclusions traps verify PACKAGES nlohmann_json)
