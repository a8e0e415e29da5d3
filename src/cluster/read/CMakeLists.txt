amble_module(USES tools/why cluster/control cluster/schema)
