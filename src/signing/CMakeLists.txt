amble_module(signing USES base markup net url PACKAGES libcrypto)
