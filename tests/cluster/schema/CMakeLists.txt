amble_tests(USES engine/store cluster/schema support/postgres)
