amble_tests(digest USES digest)
target_compile_definitions(digest_tests PRIVATE
    AMBLE_READ_FEED="${CMAKE_CURRENT_SOURCE_DIR}/read_feed.py")
