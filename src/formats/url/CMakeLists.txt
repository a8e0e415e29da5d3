amble_module(USES base PACKAGES icu-uc libpsl)
