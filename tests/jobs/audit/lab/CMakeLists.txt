amble_tests(USES engine/gate engine/loop engine/render jobs/audit/lab)
