amble_module(polite USES base robots url)
