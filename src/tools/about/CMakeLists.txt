amble_module(
    USES base base/markup formats/url engine/settings engine/store results/dead_links
        results/verify jobs tools/plan)
amble_embed(${module} about.css)
