amble_tests(USES engine/gate engine/loop)
