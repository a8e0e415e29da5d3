amble_module(USES base engine/control engine/gate cluster/pg cluster/schema PACKAGES nlohmann_json)
