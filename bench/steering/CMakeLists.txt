amble_benchmark(steering USES steering)
