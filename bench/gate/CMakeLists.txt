amble_benchmark(gate USES engine/gate)
