amble_module(robots USES base url)
