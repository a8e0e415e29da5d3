amble_module(
    USES base base/markup formats/html formats/robots formats/url engine/gate engine/net
        engine/store engine/warc results/dead_links results/export results/gaps
    PACKAGES nlohmann_json)
amble_embed(${module} crawl/body.html)
amble_embed_joined(${module} crawl.css shared/charts.css crawl/page.css)
amble_embed_joined(${module} crawl.js shared/elements.js shared/theme.js crawl/main.js)
