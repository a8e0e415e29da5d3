#pragma once

#include "app/ui/calls.hpp"
#include "base/text.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/site_rows.hpp"
#include "jobs/watch/digest/digest.hpp"

// The rows of the app's lists, from a workspace's query or a cluster's. Private to the folder.
namespace amble::ui {

/// A query asks for one row more than is shown, to learn whether there are more.
template <class Rows, class Reader>
Json part_of(Rows&& rows, Reader read) {
    Json part{{"rows", Json::array()}, {"more", false}};
    while (rows.next()) {
        if (part["rows"].size() == rows_at_once) {
            part["more"] = true;
            break;
        }
        part["rows"].push_back(read(rows));
    }
    return part;
}

inline std::uint64_t offset_in(const Call& call) {
    return call.input.value("offset", std::uint64_t{0});
}

inline std::string shown_title(std::string_view title) {
    constexpr std::size_t longest_title = 300;
    return printable(shortened(title, longest_title));
}

/// For `name, reason, pages, queued, bytes, gap`, and how long the site has asked us to wait still.
template <class Rows>
Json part_of_sites(Rows&& rows, const ExclusionList& excluded) {
    return part_of(std::forward<Rows>(rows), [&excluded](const auto& row) -> Json {
        SiteRow site;
        Duration wait{};
        row.read(site.name, site.reason, site.pages, site.queued, site.bytes, site.gap, wait);
        return {{"site", site.name},
                {"reason", printable(site.reason)},
                {"pages", site.pages},
                {"queued", site.queued},
                {"bytes", site.bytes.count},
                {"gap_seconds", to_seconds(site.gap)},
                {"wait_seconds", to_seconds(std::max<Duration>(wait, 0s))},
                {"excluded", excluded.covering(site.name) != nullptr}};
    });
}

inline Json page_as_json(const PageRow& page) {
    return {{"url", page.url},
            {"title", shown_title(page.title)},
            {"status", or_null(page.status)},
            {"error", printable(page.error)},
            {"fetched_at", format_time(page.fetched_at)}};
}

/// For `url, title, status, error, fetched_at`.
template <class Rows>
Json part_of_pages(Rows&& rows) {
    return part_of(std::forward<Rows>(rows), [](const auto& row) {
        PageRow page;
        row.read(page.url, page.title, page.status, page.error, page.fetched_at);
        return page_as_json(page);
    });
}

/// For `id, kind, url, title, moved_to, detected_at, previous_at`, and whether it has a diff.
template <class Rows>
Json part_of_changes(Rows&& rows) {
    return part_of(std::forward<Rows>(rows), [](const auto& row) -> Json {
        std::int64_t id = 0;
        std::string kind;
        PageChange change{};
        bool has_diff = false;
        row.read(id, kind, change.url, change.title, change.moved_to, change.detected_at,
                 change.previous_at, has_diff);
        return {{"id", id},
                {"kind", kind},
                {"url", change.url},
                {"title", shown_title(change.title)},
                {"moved_to", change.moved_to},
                {"detected_at", format_time(change.detected_at)},
                {"previous_at", change.previous_at ? format_time(*change.previous_at) : ""},
                {"has_diff", has_diff}};
    });
}

}  // namespace amble::ui
