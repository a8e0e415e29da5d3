<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>http://127.0.0.1:8080/ferns.html</loc></url>
  <url><loc>http://127.0.0.1:8080/mosses.html</loc></url>
</urlset>
