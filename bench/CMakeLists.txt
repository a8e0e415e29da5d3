find_package(benchmark REQUIRED)

amble_add_subfolders()
