amble_benchmark(html USES html)
