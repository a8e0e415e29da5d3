amble_module(cli USES crawl report sitemap PACKAGES CLI11)
