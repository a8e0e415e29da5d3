amble_module(purge USES exclusions steering store watch)
