amble_module(USES base formats/url)
