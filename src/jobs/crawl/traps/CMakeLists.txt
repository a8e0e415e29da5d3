amble_module(USES base formats/html formats/url engine/net engine/store)
