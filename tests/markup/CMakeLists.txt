amble_tests(markup USES markup)
