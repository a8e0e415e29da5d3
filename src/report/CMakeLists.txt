amble_module(report USES dom markup store PACKAGES nlohmann_json xlsxwriter)
