# What only the program needs of a crawl. The library leaves it out, and so needs fewer packages.
amble_module(
    USES base formats/url engine/control engine/loop engine/settings engine/store
        results/crawl_report results/export jobs jobs/crawl jobs/replay)
