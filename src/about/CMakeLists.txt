amble_module(about USES audit crawl markup watch)
amble_embed(amble_about about.css)
