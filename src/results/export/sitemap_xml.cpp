#include "results/export/sitemap_xml.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markup/escape.hpp"
#include "engine/store/audit_rows.hpp"

namespace amble {
namespace {

/// By the protocol at sitemaps.org.
constexpr std::int64_t most_urls = 50'000;
constexpr int longest_address = 2047;

}  // namespace

// Only HTML has words.

int count_sitemap_parts(Workspace& workspace) {
    std::int64_t pages = 0;
    each_indexable_page(workspace.database(), longest_address,
                        [&pages](auto... /*page*/) { ++pages; });
    return std::max(static_cast<int>((pages + most_urls - 1) / most_urls), 1);
}

void export_sitemap(Workspace& workspace, int part, const TextSink& sink) {
    sink(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n");
    std::int64_t before = 0;
    each_indexable_page(workspace.database(), longest_address, [&](auto url, auto lastmod) {
        if (before++ / most_urls == part - 1) {
            const std::string date = escape_markup(lastmod);
            sink(fmt::format("  <url><loc>{}</loc>{}</url>\n", escape_markup(url),
                             date.empty() ? "" : fmt::format("<lastmod>{}</lastmod>", date)));
        }
    });
    sink("</urlset>\n");
}

}  // namespace amble
