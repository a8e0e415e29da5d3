amble_benchmark(robots USES robots)
