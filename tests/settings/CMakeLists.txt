amble_tests(settings USES settings)
