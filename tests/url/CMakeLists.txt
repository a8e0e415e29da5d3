amble_tests(url USES url)
