amble_tests(archive USES archive)
