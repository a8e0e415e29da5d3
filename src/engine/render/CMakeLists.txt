amble_module(USES base base/markup formats/url engine/net PACKAGES re2)

file(GLOB scripts CONFIGURE_DEPENDS *.js)
amble_embed(${module} ${scripts})
