amble_tests(USES base/schedule engine/gate)
