amble_tests(schedule USES schedule)
