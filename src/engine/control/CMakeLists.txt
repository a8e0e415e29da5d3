amble_module(
    USES base base/schedule engine/gate engine/settings engine/store
    PACKAGES nlohmann_json)
