amble_module(
    USES base base/schedule formats/url engine/gate engine/settings engine/store
    PACKAGES nlohmann_json)
