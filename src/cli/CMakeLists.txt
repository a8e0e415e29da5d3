amble_module(cli
    USES about audit checks crawl notice plan publish purge report search setup sitemap verify
        watch why
    PACKAGES CLI11 nlohmann_json)
