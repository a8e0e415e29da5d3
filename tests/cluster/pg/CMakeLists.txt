amble_tests(USES cluster/pg support/postgres)
