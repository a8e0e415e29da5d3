amble_tests(USES engine/gate engine/loop engine/settings engine/store results/verify)
