amble_tests(USES base/schedule)
