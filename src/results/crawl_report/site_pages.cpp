#include "results/crawl_report/site_pages.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "results/crawl_report/sections.hpp"

namespace amble::publish {
namespace {

using crawl_report::section;

constexpr std::size_t dead_links_on_the_index = 10;
constexpr std::size_t dead_links_a_page = 1000;

constexpr std::string_view what_is_dead =
    "Only what answered 404 or 410, or has no such host, most linked first.";

/// From 1.
std::string dead_links_page_name(std::size_t number) {
    return number == 1 ? "dead-links.html" : fmt::format("dead-links-{}.html", number);
}

std::string pager(std::size_t number, std::size_t pages) {
    const auto link = [](std::size_t to, std::string_view text) {
        return fmt::format(R"(<a href="{}">{}</a>)", dead_links_page_name(to), text);
    };
    return pages == 1 ? ""
                      : fmt::format(R"(<nav class="row">{}<span>Page {} of {}</span>{}</nav>)",
                                    number > 1 ? link(number - 1, "Previous") : "", number, pages,
                                    number < pages ? link(number + 1, "Next") : "");
}

/// The first page's filter searches all of them, so it holds the later pages' rows unseen.
std::string search_of_all(const Material& material, std::size_t number,
                          std::span<const DeadLink> later) {
    if (number > 1) {
        return fmt::format(R"(<p id="search-elsewhere"><a href="{}">Search all dead links</a></p>)",
                           dead_links_page_name(1));
    }
    return fmt::format(R"(<template id="later-rows">{}</template>)",
                       crawl_report::dead_link_rows(material.workspace, later));
}

void write_dead_link_pages(const Material& material, Destination& destination) {
    std::span<const DeadLink> rest = material.dead_links;
    const std::size_t pages = (rest.size() + dead_links_a_page - 1) / dead_links_a_page;
    const std::string heading = counted(rest.size(), "dead link");
    for (std::size_t number = 1; number <= pages; ++number) {
        const auto own = rest.first(std::min(rest.size(), dead_links_a_page));
        rest = rest.subspan(own.size());
        const std::string table = search_of_all(material, number, rest) +
                                  crawl_report::dead_links_table(material.workspace, own);
        replace_file(destination.draft(dead_links_page_name(number)),
                     crawl_report::framed(
                         {.kind = "Dead links",
                          .title = material.title,
                          .byline = R"(<a href="index.html">Statistics and downloads</a>)",
                          .main = section(heading, what_is_dead, table + pager(number, pages))}));
    }
}

std::string downloads_section(const std::vector<Download>& downloads) {
    std::string rows;
    for (const Download& file : downloads) {
        rows += fmt::format(
            R"(<tr><td class="day"><a href="{0}" download>{0}</a></td><td>{1}</td>)"
            R"(<td class="number">{2}</td><td class="hash muted"><code>{3}</code></td></tr>)"
            "\n",
            file.name, file.description, format_bytes(file.size), file.sha256);
    }
    return section(
        "Downloads",
        R"(Check them with <code>sha256sum -c <a href="SHA256SUMS">SHA256SUMS</a></code>. )"
        "Sites that asked to be left alone, pages marked <code>noarchive</code>, cookies and "
        "whatever needed a login are left out.",
        crawl_report::table(
            R"(<th>File</th><th>Contents</th><th class="number">Size</th><th>SHA-256</th>)", rows));
}

std::string first_dead_links(const Material& material) {
    const std::span<const DeadLink> links = material.dead_links;
    return section(
        "Dead links",
        fmt::format(R"({} <a href="{}">See all {}</a>.)", what_is_dead, dead_links_page_name(1),
                    format_count(links.size())),
        crawl_report::dead_links_table(
            material.workspace, links.first(std::min(links.size(), dead_links_on_the_index))));
}

}  // namespace

void write_site_pages(const Material& material, const std::vector<Download>& downloads,
                      Destination& destination) {
    write_dead_link_pages(material, destination);
    const crawl_report::Statistics& statistics = material.statistics;
    const std::string main =
        downloads_section(downloads) + chart_sections(statistics) +
        sites_section(statistics, R"(<a href="sites.csv">sites.csv</a> lists all.)") +
        first_dead_links(material);
    replace_file(
        destination.draft("index.html"),
        crawl_report::framed({.kind = "Web archive",
                              .title = material.title,
                              .byline = dates_of(statistics),
                              .figures = headline_figures(statistics, material.dead_links.size()),
                              .main = main}));
}

}  // namespace amble::publish
