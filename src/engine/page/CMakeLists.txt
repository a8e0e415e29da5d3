amble_module(USES base formats/html engine/loop engine/render engine/settings)
