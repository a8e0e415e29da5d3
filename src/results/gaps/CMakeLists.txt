amble_module(USES base engine/store)
