amble_module(settings USES base net polite signing url PACKAGES re2 tomlplusplus)
