amble_module(publish USES crawl_report exclusions replay)
