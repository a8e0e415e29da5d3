amble_benchmark(gate USES polite)
