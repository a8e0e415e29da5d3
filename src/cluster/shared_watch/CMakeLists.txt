amble_module(USES base engine/loop engine/warc jobs/watch cluster/pg cluster/schema cluster/worker)
