amble_module(USES base formats/html formats/url engine/loop engine/render engine/settings)
