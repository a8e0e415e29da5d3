amble_module(
    USES base base/markup engine/gate engine/settings engine/store jobs
    PACKAGES nlohmann_json)
