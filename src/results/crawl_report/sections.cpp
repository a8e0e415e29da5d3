#include "results/crawl_report/sections.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/markup/escape.hpp"
#include "base/markup/page.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "embedded/crawl_body_html.hpp"
#include "embedded/crawl_css.hpp"
#include "embedded/crawl_js.hpp"
#include "results/crawl_report/charts.hpp"

namespace amble::crawl_report {
namespace {

constexpr std::size_t most_listed_sites = 100;
constexpr std::size_t most_linking_pages = 10;
constexpr std::size_t longest_shown_url = 200;

std::string day_of(Time time) {
    return std::string(trim(format_time(time, "%e %B %Y")));
}

std::string link_to(std::string_view url) {
    return html_link(url, shortened(url, longest_shown_url));
}

std::string linking_cell(Workspace& workspace, const DeadLink& link) {
    const std::vector<std::string> urls = linking_urls(workspace, link, most_linking_pages);
    if (urls.size() <= 1) {
        return urls.empty() ? R"(<span class="muted">No page</span>)" : link_to(urls.front());
    }
    std::string items;
    for (const std::string& url : urls) {
        items += fmt::format("<li>{}</li>", link_to(url));
    }
    if (const std::size_t more = link.linked_from.size() - urls.size(); more > 0) {
        items += fmt::format(R"(<li class="muted">and {} more</li>)", format_count(more));
    }
    return fmt::format("<details><summary>{}</summary><ul>{}</ul></details>",
                       counted(link.linked_from.size(), "page"), items);
}

std::string language_caption(const Statistics& statistics) {
    return statistics.language_sample < statistics.served
               ? fmt::format("As told from the text of {} of the {}",
                             format_count(statistics.language_sample),
                             counted(statistics.served, "page"))
               : "As told from each page's text";
}

}  // namespace

std::string section(std::string_view heading, std::string_view remark, std::string_view content) {
    return content.empty()
               ? ""
               : fmt::format("<section><h2>{}</h2><p class=\"muted\">{}</p>\n{}</section>\n",
                             heading, remark, content);
}

std::string table(std::string_view head, std::string_view rows) {
    return rows.empty() ? ""
                        : fmt::format(R"(<div class="card scroll-x" tabindex="0"><table>)"
                                      "<thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>",
                                      head, rows);
}

std::string headline_figures(const Statistics& statistics, std::size_t dead_links) {
    const auto figure = [](std::string_view label, std::string_view value) {
        return fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", label, value);
    };
    return fmt::format(
        R"(<dl class="stats">{}{}{}{}{}{}{}</dl>)", figure("Pages", format_count(statistics.pages)),
        statistics.files == 0 ? "" : figure("Files", format_count(statistics.files)),
        figure("Sites", format_count(statistics.sites.size())),
        figure("Requests", format_count(statistics.requests)),
        figure("Downloaded", format_bytes(statistics.received)),
        figure("Dead links", format_count(dead_links)),
        statistics.queued == 0 ? "" : figure("Still queued", format_count(statistics.queued)));
}

std::string chart_sections(const Statistics& statistics) {
    if (statistics.requests == 0) {
        return R"(<p class="notice">Nothing has been fetched.</p>)";
    }
    // Where all pages have one type, a chart of types says nothing.
    const std::string types =
        statistics.media_types.size() > 1
            ? bar_chart("Media types", "Of the pages that were served", statistics.media_types)
            : "";
    return fmt::format(
        R"(<section><h2 class="visually-hidden">Charts</h2>{})"
        "<div class=\"charts\">{}{}{}{}{}{}{}</div></section>\n",
        timeline_chart(statistics.timeline),
        bar_chart("Answers", "Each page's latest", statistics.answers),
        bar_chart("Languages", language_caption(statistics), statistics.languages),
        bar_chart("Page sizes", "Each page's latest, on the wire", statistics.sizes),
        bar_chart("Response times", "From the request to the last byte", statistics.waits),
        bar_chart("Depth", "How far pages are from a start URL", statistics.depths), types,
        bar_chart("Usage preferences", "Pages that say how they may be used",
                  statistics.preferences));
}

std::string sites_section(const Statistics& statistics, std::string_view rest) {
    const std::vector<SiteFigures>& sites = statistics.sites;
    if (sites.size() < 2) {
        return {};
    }
    std::string rows;
    for (const SiteFigures& site : sites | std::views::take(most_listed_sites)) {
        rows += fmt::format(
            R"(<tr><td class="foreign">{}</td><td class="gauge">{}</td><td class="number">{}</td>)"
            R"(<td class="number">{}</td><td class="number">{}</td><td class="number">{}</td></tr>)"
            "\n",
            escape_markup(site.name), bar(Tone::info, site.pages, sites.front().pages),
            format_count(site.pages), format_count(site.served), format_count(site.queued),
            format_bytes(site.received));
    }
    return section("Sites",
                   sites.size() > most_listed_sites
                       ? fmt::format("The {} with the most pages. {}", most_listed_sites, rest)
                       : "Most pages first.",
                   table(R"(<th>Site</th><td class="gauge"></td><th class="number">Pages</th>)"
                         R"(<th class="number">Served</th><th class="number">Queued</th>)"
                         R"(<th class="number">Downloaded</th>)",
                         rows));
}

std::string dead_link_rows(Workspace& workspace, std::span<const DeadLink> links) {
    std::string rows;
    for (const DeadLink& link : links) {
        const std::string via =
            link.via.empty()
                ? ""
                : fmt::format(R"(<div class="small muted">by a redirect from {}</div>)",
                              escape_markup(shortened(link.via[0], longest_shown_url)));
        rows +=
            fmt::format(R"(<tr><td class="foreign url">{}{}</td>)"
                        R"(<td><span class="badge tone-warn">{}</span></td>)"
                        R"(<td class="foreign url">{}</td><td class="muted day">{}</td></tr>)"
                        "\n",
                        escape_markup(shortened(link.url, longest_shown_url)), via, link.cause(),
                        linking_cell(workspace, link), format_time(link.checked_at, "%Y-%m-%d"));
    }
    return rows;
}

std::string dead_links_table(Workspace& workspace, std::span<const DeadLink> links) {
    return table("<th>URL</th><th>Answer</th><th>Linked from</th><th>Checked</th>",
                 dead_link_rows(workspace, links));
}

std::string dates_of(const Statistics& statistics) {
    if (statistics.requests == 0) {
        return {};
    }
    const std::string first = day_of(statistics.first_request_at);
    const std::string last = day_of(statistics.last_request_at);
    return first == last ? "Fetched on " + first
                         : fmt::format("Fetched from {} to {}", first, last);
}

std::string framed(const Frame& frame) {
    const std::string body = fmt::format(
        fmt::runtime(embedded::crawl_body_html), fmt::arg("kind", escape_markup(frame.kind)),
        fmt::arg("title", escape_markup(frame.title)), fmt::arg("byline", frame.byline),
        fmt::arg("figures", frame.figures), fmt::arg("main", frame.main),
        fmt::arg("version", version()),
        fmt::arg("now", format_time(wall_time(), "%Y-%m-%d %H:%M UTC")));
    return render_page({.title = fmt::format("{}: {}", frame.kind, frame.title),
                        .body = body,
                        .style = embedded::crawl_css,
                        .script = embedded::crawl_js});
}

}  // namespace amble::crawl_report
