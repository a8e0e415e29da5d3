amble_module(USES base engine/settings engine/store results/export PACKAGES icu-uc sqlite3)
