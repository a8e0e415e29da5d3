amble_module(
    HEADERS amble_test_headers
    USES engine/gate engine/loop engine/settings engine/store jobs)
target_link_libraries(${module} PRIVATE GTest::gmock)
