find_package(GTest REQUIRED)
include(GoogleTest)

amble_add_subfolders()
