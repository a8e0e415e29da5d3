amble_module(report USES corpus dom markup store PACKAGES nlohmann_json xlsxwriter)
