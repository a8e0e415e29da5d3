amble_module(settings USES base net polite url PACKAGES re2 tomlplusplus)
