amble_benchmark(checks USES jobs/audit/checks)
