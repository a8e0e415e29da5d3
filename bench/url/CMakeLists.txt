amble_benchmark(url USES formats/url)
