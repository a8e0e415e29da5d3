amble_tests(traps USES traps)
