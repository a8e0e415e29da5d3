amble_benchmark(html USES formats/dom formats/html)
