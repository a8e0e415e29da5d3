amble_module(markup USES base PACKAGES libcrypto)
amble_embed(amble_markup base.css page.html)
