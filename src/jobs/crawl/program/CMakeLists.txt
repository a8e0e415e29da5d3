# What only the program needs of a crawl. The library leaves it out, and so needs fewer packages.
amble_module(
    USES base engine/loop engine/settings results/crawl_report results/export jobs jobs/crawl)
