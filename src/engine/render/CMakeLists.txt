amble_module(USES base formats/url engine/net PACKAGES libcrypto re2)

file(GLOB scripts CONFIGURE_DEPENDS *.js)
amble_embed(${module} ${scripts})
