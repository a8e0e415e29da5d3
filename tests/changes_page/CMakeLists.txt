amble_tests(changes_page USES browser_support digest)
