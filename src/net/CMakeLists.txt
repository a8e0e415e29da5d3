amble_module(net USES base url PACKAGES libcares libcrypto libcurl libssl)
