amble_module(verify USES base exclusions schedule settings store url PACKAGES nlohmann_json)
