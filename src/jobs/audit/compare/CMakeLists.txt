amble_module(USES base base/markup formats/url engine/store results/export)
