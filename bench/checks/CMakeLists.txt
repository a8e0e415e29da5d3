amble_benchmark(checks USES checks)
