amble_module(archive USES base net PACKAGES libcrypto libisal)
