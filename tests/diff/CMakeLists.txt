amble_tests(diff USES diff)
