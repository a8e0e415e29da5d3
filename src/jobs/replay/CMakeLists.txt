amble_module(USES engine/loop engine/store engine/warc)
