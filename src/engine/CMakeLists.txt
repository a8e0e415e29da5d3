amble_module(engine USES archive base dom html net polite robots settings sitemap steering store PACKAGES spdlog)
