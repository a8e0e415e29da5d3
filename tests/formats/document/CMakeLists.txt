amble_tests(USES formats/document PACKAGES libarchive)
