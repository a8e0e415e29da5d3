amble_module(USES engine/store results/verify tools/why cluster/control cluster/schema)
