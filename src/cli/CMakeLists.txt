amble_module(cli USES audit checks crawl report sitemap watch PACKAGES CLI11)
