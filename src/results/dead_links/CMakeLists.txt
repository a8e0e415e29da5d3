amble_module(USES base formats/url engine/loop engine/store results/export PACKAGES nlohmann_json)
