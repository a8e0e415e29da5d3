amble_module(notify USES base digest markup net url PACKAGES libcrypto libcurl)
