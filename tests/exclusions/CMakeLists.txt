amble_tests(exclusions USES exclusions)
