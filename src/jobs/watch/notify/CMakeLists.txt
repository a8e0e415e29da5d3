amble_module(
    USES base base/markup base/process formats/url engine/net jobs/watch/digest
    PACKAGES libcrypto libcurl)
