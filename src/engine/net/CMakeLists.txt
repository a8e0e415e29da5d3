amble_module(USES base base/markup formats/url PACKAGES libcares libcrypto libcurl libssl)
