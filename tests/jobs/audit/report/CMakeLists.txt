amble_tests(USES jobs/audit/report support/browser)
