amble_module(sitemap USES base url PACKAGES expat icu-uc)
