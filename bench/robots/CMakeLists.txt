amble_benchmark(robots USES formats/robots)
