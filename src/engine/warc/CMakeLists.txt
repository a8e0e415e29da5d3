amble_module(USES base formats/url engine/net PACKAGES libcrypto libisal)
