amble_module(purge USES exclusions search steering store watch)
