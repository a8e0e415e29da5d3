amble_module(cli USES audit checks crawl purge report sitemap watch PACKAGES CLI11)
