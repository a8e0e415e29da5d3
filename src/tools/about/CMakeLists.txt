amble_module(
    USES base base/markup base/schedule formats/sitemap formats/url engine/settings engine/store
        results/dead_links results/verify jobs/audit jobs/crawl jobs/watch tools/plan)
amble_embed(${module} about.css)
