amble_benchmark(sitemap USES sitemap)
