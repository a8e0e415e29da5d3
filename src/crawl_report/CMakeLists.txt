amble_module(crawl_report USES dead_links markup PACKAGES nlohmann_json)
amble_embed(amble_crawl_report
    crawl/body.html
    crawl/page.css
    shared/elements.js
    shared/theme.js
    crawl/main.js)
