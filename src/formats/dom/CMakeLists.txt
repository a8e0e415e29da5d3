amble_module(USES base formats/html)
