amble_module(cli USES checks crawl report sitemap PACKAGES CLI11)
