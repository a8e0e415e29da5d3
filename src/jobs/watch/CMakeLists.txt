amble_module(
    USES base base/schedule formats/diff formats/dom formats/html formats/url engine/gate
        engine/loop engine/settings engine/store results/export jobs jobs/watch/digest
        jobs/watch/notify)
