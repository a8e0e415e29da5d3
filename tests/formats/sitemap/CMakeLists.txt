amble_tests(USES formats/sitemap)
