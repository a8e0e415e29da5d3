amble_module(HEADERS amble_test_headers USES base support PACKAGES libpq)
