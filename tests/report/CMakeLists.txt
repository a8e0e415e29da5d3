amble_tests(report USES report)
