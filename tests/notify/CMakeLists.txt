amble_tests(notify USES notify)
target_compile_definitions(notify_tests PRIVATE
    AMBLE_SMTP_SERVER="${CMAKE_CURRENT_SOURCE_DIR}/smtp_server.py")
