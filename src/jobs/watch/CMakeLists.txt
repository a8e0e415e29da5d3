amble_module(
    USES base base/schedule formats/diff formats/document formats/dom formats/html formats/url
        engine/control engine/gate engine/loop engine/page engine/render engine/settings
        engine/store engine/warc results/export jobs jobs/replay jobs/watch/digest
        jobs/watch/notify
    PACKAGES nlohmann_json re2)
