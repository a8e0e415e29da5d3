amble_module(notice USES about dead_links plan verify)
