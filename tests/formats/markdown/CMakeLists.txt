amble_tests(USES formats/dom formats/markdown PACKAGES libcmark-gfm)
