#include "results/export/sitemap_xml.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markup/escape.hpp"

namespace amble {
namespace {

/// By the protocol at sitemaps.org.
constexpr std::int64_t most_urls = 50'000;
constexpr int longest_address = 2047;

}  // namespace

// Only HTML has words.

int count_sitemap_parts(Workspace& workspace) {
    const auto pages = workspace.database().value<std::int64_t>(
        "SELECT count(*) FROM audited_pages JOIN pages ON id = page "
        "WHERE indexability = 'indexable' AND words NOT NULL AND length(url) <= ?",
        longest_address);
    return std::max(static_cast<int>((pages + most_urls - 1) / most_urls), 1);
}

void export_sitemap(Workspace& workspace, int part, const TextSink& sink) {
    sink(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n");
    auto rows = workspace.database().query(
        "SELECT url, lastmod FROM audited_pages JOIN pages ON id = page "
        "WHERE indexability = 'indexable' AND words NOT NULL AND length(url) <= ? "
        "ORDER BY url LIMIT ? OFFSET ?",
        longest_address, most_urls, (part - 1) * most_urls);
    while (rows.next()) {
        const std::string date = escape_markup(rows.get<std::string_view>(1));
        sink(fmt::format("  <url><loc>{}</loc>{}</url>\n",
                         escape_markup(rows.get<std::string_view>(0)),
                         date.empty() ? "" : fmt::format("<lastmod>{}</lastmod>", date)));
    }
    sink("</urlset>\n");
}

}  // namespace amble
