amble_module(engine USES archive base dom html net polite robots settings sitemap store PACKAGES spdlog)
