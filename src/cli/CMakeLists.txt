amble_module(cli
    USES about audit checks crawl purge report setup sitemap verify watch why
    PACKAGES CLI11 nlohmann_json)
