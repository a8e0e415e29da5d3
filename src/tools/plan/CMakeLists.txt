amble_module(
    USES base base/markup engine/gate engine/settings engine/store results/gaps jobs jobs/watch
    PACKAGES nlohmann_json)
