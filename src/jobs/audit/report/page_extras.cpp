// The tables "renderings" and "screenshots". Each has room for only some pages of a large site.

#include <fmt/core.h>

#include <algorithm>

#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "formats/diff/diff.hpp"
#include "formats/html/media_type.hpp"
#include "jobs/audit/checks/reading/sniff.hpp"
#include "jobs/audit/report/contents.hpp"
#include "jobs/audit/report/page_lines.hpp"

namespace amble::audit {
namespace {

/// Bounds the time spent parsing, to a few seconds.
constexpr Bytes most_html_read = megabytes(60);
constexpr Bytes largest_html = megabytes(3);
constexpr Bytes room_for_renderings = megabytes(12);
constexpr std::size_t most_rows = 150;
constexpr std::size_t longest_line = 600;
constexpr std::size_t context_lines = 2;

constexpr Bytes room_for_screenshots = megabytes(3);
constexpr Bytes largest_screenshot = kilobytes(300);
constexpr std::size_t most_screenshots_tried = 100;

/// The rendered pages: the start page, and then by link score.
std::vector<UrlId> rendered_pages(const ReportInput& input) {
    std::vector<UrlId> pages;
    std::ranges::copy_if(input.results.pages, std::back_inserter(pages), [&](UrlId id) {
        return input.model.page(id) && input.model.page(id)->rendered;
    });
    std::ranges::stable_sort(pages, std::greater(), [&](UrlId id) {
        const UrlMetrics& metrics = input.results.metrics(id);
        return std::pair(metrics.depth == 0, metrics.link_score);
    });
    return pages;
}

bool scripts_changed(const PageFacts& page) {
    const auto facts = [](const Snapshot& each) {
        return std::tie(each.title, each.description, each.h1, each.canonical, each.noindex,
                        each.nofollow, each.words, each.internal_links);
    };
    return facts(page.raw) != facts(page.seen());
}

/// The parts at odd indices are the words that changed.
Json parts_of(const diff::Line& line) {
    if (line.text.size() > longest_line) {
        return Json::array({printable(shortened(line.text, longest_line))});
    }
    Json parts = Json::array();
    std::uint32_t at = 0;
    for (const diff::Range edit : line.edits) {
        parts.push_back(printable(line.slice({at, edit.start})));
        parts.push_back(printable(line.slice(edit)));
        at = edit.end;
    }
    parts.push_back(printable(std::string_view(line.text).substr(at)));
    return parts;
}

/// The lines are not those of the source, so they have no numbers.
Json row_json(const diff::Row& row) {
    if (row.left == row.right) {
        return {{"same", parts_of(*row.left).front()}, {"lines", {0, 0}}};
    }
    Json sides;
    if (row.left) {
        sides["left"] = {{"line", 0}, {"parts", parts_of(*row.left)}};
    }
    if (row.right) {
        sides["right"] = {{"line", 0}, {"parts", parts_of(*row.right)}};
    }
    return sides;
}

Json diff_json(std::string_view raw, std::string_view rendered) {
    const diff::Diff whole = diff::compare(raw, rendered, context_lines);
    Json rows = Json::array();
    std::size_t left_out = 0;
    for (const diff::Hunk& hunk : whole) {
        if (!rows.empty() && rows.size() < most_rows) {
            rows.push_back(Json::object());
        }
        for (const diff::Row& row : diff::paired_rows(hunk)) {
            if (rows.size() < most_rows) {
                rows.push_back(row_json(row));
            } else if (row.left != row.right) {
                ++left_out;
            }
        }
    }
    return {{"rows", std::move(rows)}, {"left_out", left_out}};
}

Json rendering_json(UrlId id, const PageSources& sources) {
    const PageLines raw = lines_of(sources.raw);
    const PageLines rendered = lines_of(sources.rendered);
    Json row = {{"url", id.value}, {"text", diff_json(raw.text, rendered.text)}};
    if (!raw.markup.empty() && !rendered.markup.empty()) {
        row["markup"] = diff_json(raw.markup, rendered.markup);
    }
    return row;
}

}  // namespace

void write_renderings(TableWriter& tables, const ReportInput& input) {
    std::vector<UrlId> pages = rendered_pages(input);
    std::ranges::stable_partition(pages, [&](UrlId id) {
        return input.results.metrics(id).depth == 0 || scripts_changed(*input.model.page(id));
    });
    tables.begin("renderings");
    Bytes read;
    Bytes written;
    for (const UrlId id : pages) {
        if (read >= most_html_read || written >= room_for_renderings) {
            break;
        }
        const std::optional<PageSources> sources = input.sources(id);
        if (!sources) {
            continue;
        }
        read += size_of(sources->raw) + size_of(sources->rendered);
        if (std::max(size_of(sources->raw), size_of(sources->rendered)) <= largest_html) {
            const std::string row = json_text(rendering_json(id, *sources));
            written += size_of(row);
            tables.add(row);
        }
    }
}

void write_screenshots(TableWriter& tables, const ReportInput& input) {
    std::vector<UrlId> pages = rendered_pages(input);
    pages.resize(std::min(pages.size(), most_screenshots_tried));
    tables.begin("screenshots");
    Bytes written;
    for (const UrlId id : pages) {
        const std::string image = input.screenshot(id).value_or("");
        if (!image_size(image) || size_of(image) > largest_screenshot) {
            continue;
        }
        written += size_of(image);
        if (written > room_for_screenshots) {
            break;
        }
        const std::string address =
            fmt::format("data:{};base64,{}", html::sniff_type(image), encode_base64(image));
        tables.add(json_text(Json{{"url", id.value}, {"image", address}}));
    }
}

}  // namespace amble::audit
