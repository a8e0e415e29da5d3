amble_module(setup USES exclusions render schedule settings signing PACKAGES libcurl tomlplusplus)
