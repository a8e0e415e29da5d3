amble_module(polite USES base exclusions robots schedule url)
