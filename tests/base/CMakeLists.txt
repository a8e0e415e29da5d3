amble_tests(base PACKAGES libbrotlienc libzstd zlib)
