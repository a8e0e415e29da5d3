amble_module(USES base PACKAGES libpq)
