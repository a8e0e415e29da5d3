amble_tests(sitemap USES sitemap)
