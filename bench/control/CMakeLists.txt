amble_benchmark(control USES engine/control)
