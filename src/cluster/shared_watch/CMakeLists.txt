amble_module(USES engine/loop engine/warc jobs/watch cluster/pg cluster/schema cluster/worker)
