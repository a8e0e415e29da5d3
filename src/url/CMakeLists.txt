amble_module(url USES base PACKAGES icu-uc libpsl)
