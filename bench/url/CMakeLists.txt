amble_benchmark(url USES url)
