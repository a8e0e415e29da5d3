amble_tests(USES jobs/audit/checks)
