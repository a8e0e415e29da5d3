amble_module(
    USES base base/schedule formats/diff formats/dom formats/html formats/url engine/control
        engine/gate engine/loop engine/page engine/settings engine/store results/export jobs
        jobs/replay jobs/watch/digest jobs/watch/notify)
