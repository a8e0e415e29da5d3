amble_module(USES base)
