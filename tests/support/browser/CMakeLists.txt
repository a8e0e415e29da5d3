amble_module(HEADERS amble_test_headers USES base base/markup engine/render)
target_include_directories(${module} PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(${module} PRIVATE GTest::gmock)
