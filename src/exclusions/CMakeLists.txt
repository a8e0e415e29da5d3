amble_module(exclusions USES base url PACKAGES tomlplusplus)
