amble_module(report USES dom store PACKAGES nlohmann_json)
