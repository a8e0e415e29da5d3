amble_module(traps USES base html store url)
