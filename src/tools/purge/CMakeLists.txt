amble_module(USES base engine/control engine/gate engine/store engine/warc results/search jobs)
