amble_module(USES base base/schedule formats/robots formats/url PACKAGES tomlplusplus)
