amble_tests(USES formats/diff jobs/watch/digest)
