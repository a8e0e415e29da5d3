amble_tests(render USES browser_support render)
