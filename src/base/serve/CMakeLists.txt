amble_module(USES base PACKAGES cpp-httplib)
