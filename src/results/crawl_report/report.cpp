#include "results/crawl_report/report.hpp"

#include <fmt/core.h>

#include "base/markup/escape.hpp"
#include "base/text.hpp"
#include "results/crawl_report/sections.hpp"
#include "results/gaps/gaps.hpp"

namespace amble::crawl_report {
namespace {

constexpr std::size_t most_left_sites = 100;
constexpr std::size_t longest_example = 200;
constexpr std::size_t most_dead_links = 500;

std::string gaps_section(const std::vector<Gap>& gaps) {
    std::string rows;
    for (const Gap& gap : gaps) {
        rows += fmt::format(R"(<tr><td class="number">{}</td><td data-gap="{}">{}</td>)"
                            "<td class=\"foreign url\">{}</td><td>{}</td></tr>\n",
                            format_count(gap.count), gap.kind, escape_markup(gap.words),
                            escape_markup(shortened(gap.example, longest_example)),
                            escape_markup(gap.advice()));
    }
    return section("Gaps", "What the archive lacks of the sites that were crawled.",
                   table(R"(<th class="number">URLs</th><th>Why</th><th>Such as</th>)"
                         "<th>To mend that</th>",
                         rows));
}

std::string left_sites_section(const Statistics& statistics) {
    std::string rows;
    std::size_t count = 0;
    for (const SiteFigures& site : statistics.sites) {
        if (!site.reason.empty() && ++count <= most_left_sites) {
            rows +=
                fmt::format("<tr><td class=\"foreign\">{}</td><td class=\"foreign\">{}</td></tr>\n",
                            escape_markup(site.name), escape_markup(site.reason));
        }
    }
    return section("Sites that were left",
                   count > most_left_sites
                       ? fmt::format("{} of {}. <code>amble export sites</code> lists all.",
                                     most_left_sites, format_count(count))
                       : "The next run tries them again.",
                   table("<th>Site</th><th>Why</th>", rows));
}

std::string dead_links_section(Workspace& workspace, std::span<const DeadLink> links) {
    const std::string remark =
        links.size() > most_dead_links
            ? fmt::format("The {} most linked. <code>amble export dead-links</code> lists all.",
                          most_dead_links)
            : "Only what answered 404 or 410, or has no such host. "
              "<code>amble recheck</code> asks again.";
    return section(
        "Dead links", remark,
        dead_links_table(workspace, links.first(std::min(links.size(), most_dead_links))));
}

}  // namespace

std::string render_report(Workspace& workspace) {
    const Statistics statistics = gather_statistics(workspace);
    const std::vector<DeadLink> dead = find_dead_links(workspace);
    return framed({.kind = "Crawl report",
                   .title = statistics.subject(),
                   .byline = dates_of(statistics),
                   .figures = headline_figures(statistics, dead.size()),
                   .main = gaps_section(find_gaps(workspace.database())) +
                           chart_sections(statistics) +
                           sites_section(statistics, "<code>amble export sites</code> lists all.") +
                           left_sites_section(statistics) + dead_links_section(workspace, dead)});
}

}  // namespace amble::crawl_report
