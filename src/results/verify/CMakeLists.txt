amble_module(
    USES base base/schedule formats/url engine/gate engine/settings engine/store engine/warc
    PACKAGES nlohmann_json)
