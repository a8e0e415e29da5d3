amble_module(render USES base net url PACKAGES libcrypto re2)

file(GLOB scripts CONFIGURE_DEPENDS *.js)
amble_embed(amble_render ${scripts})
