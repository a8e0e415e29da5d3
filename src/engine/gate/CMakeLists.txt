amble_module(USES base formats/robots formats/url PACKAGES tomlplusplus)
