amble_module(USES base formats/url engine/settings engine/store)
