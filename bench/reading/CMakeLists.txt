amble_benchmark(reading USES results/export)
