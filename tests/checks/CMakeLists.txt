amble_tests(checks USES checks)
target_compile_definitions(checks_tests PRIVATE
    AMBLE_CHECKS_PAGE="${PROJECT_SOURCE_DIR}/docs/checks.md")
