amble_module(audit USES audit_report checks engine render PACKAGES nlohmann_json)
