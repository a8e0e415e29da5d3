amble_module(render USES base net url PACKAGES libcrypto)
