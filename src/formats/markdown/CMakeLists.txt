amble_module(USES base formats/document formats/dom formats/url PACKAGES icu-uc)
