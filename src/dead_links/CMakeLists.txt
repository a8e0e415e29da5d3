amble_module(dead_links USES corpus engine report traps PACKAGES nlohmann_json)
