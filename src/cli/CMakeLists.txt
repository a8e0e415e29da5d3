amble_module(cli USES checks crawl report sitemap watch PACKAGES CLI11)
