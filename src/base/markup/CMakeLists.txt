amble_module(USES base PACKAGES libcrypto)
amble_embed(${module} base.css page.html)
