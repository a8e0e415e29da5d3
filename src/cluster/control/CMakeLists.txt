amble_module(
    USES base engine/control engine/gate jobs cluster/pg cluster/schema
    PACKAGES nlohmann_json)
