amble_module(
    USES base engine/gate engine/loop engine/net engine/settings engine/store cluster/pg
        cluster/schema)
