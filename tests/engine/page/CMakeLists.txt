amble_tests(USES engine/gate engine/loop engine/page engine/render)
