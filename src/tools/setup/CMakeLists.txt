amble_module(
    USES base base/schedule engine/gate engine/net engine/render engine/settings
    PACKAGES libcurl tomlplusplus)
