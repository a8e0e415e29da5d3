amble_benchmark(sitemap USES formats/sitemap)
