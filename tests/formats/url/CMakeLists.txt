amble_tests(USES formats/url)
