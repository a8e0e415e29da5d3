amble_module(browser_support USES base render)
target_include_directories(amble_browser_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(amble_browser_support PRIVATE -O0)
