amble_benchmark(html USES formats/html)
