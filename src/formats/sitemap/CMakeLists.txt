amble_module(USES base formats/url PACKAGES expat icu-uc)
