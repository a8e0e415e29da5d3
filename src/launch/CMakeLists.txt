amble_module(launch USES base)
