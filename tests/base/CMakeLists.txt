amble_tests(PACKAGES libbrotlienc libzstd zlib)
