amble_module(serve USES base PACKAGES cpp-httplib)
