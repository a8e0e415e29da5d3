amble_module(
    USES base base/markup formats/html formats/url
    PACKAGES libcares libcrypto libcurl libssl)
