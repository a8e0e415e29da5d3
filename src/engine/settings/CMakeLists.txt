amble_module(USES base base/schedule formats/url engine/gate engine/net PACKAGES re2 tomlplusplus)
