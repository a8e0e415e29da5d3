amble_tests(USES engine/warc PACKAGES zlib)
