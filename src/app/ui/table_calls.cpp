// The lists of a job's sites, pages and changes, a part at a time.

#include <fmt/core.h>

#include "app/ui/calls.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "cluster/control/exclusions.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/settings/parsers.hpp"
#include "engine/store/page_queries.hpp"
#include "engine/store/site_rows.hpp"
#include "jobs/crawl/changes.hpp"
#include "jobs/watch/digest/diff_json.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::ui {
namespace {

/// It asks for one row more than is shown, to learn whether there are more.
ListRequest listing_in(const Call& call) {
    return {lowercase(trim(call.text("filter"))), rows_at_once + 1,
            call.input.value("offset", std::uint64_t{0})};
}

PageChoice choice_in(const Call& call) {
    using enum PageChoice;
    const std::string show = call.text("show");
    return show.empty() ? pages
                        : or_throw(parse_choice<PageChoice>(
                              show, {{"failed", failed_pages}, {"documents", documents}}));
}

template <class Row>
Json part_of(const std::vector<Row>& rows, const auto& as_json) {
    Json part{{"rows", Json::array()}, {"more", rows.size() > rows_at_once}};
    for (const Row& row : std::span(rows).first(std::min(rows.size(), rows_at_once))) {
        part["rows"].push_back(as_json(row));
    }
    return part;
}

std::string shown_title(std::string_view title) {
    constexpr std::size_t longest_title = 300;
    return printable(shortened(title, longest_title));
}

Json page_as_json(const PageRow& page) {
    return {{"url", page.url},
            {"title", shown_title(page.title)},
            {"type", printable(split_once(page.content_type, ';').first)},
            {"status", or_null(page.status)},
            {"error", printable(page.error)},
            {"fetched_at", format_time(page.fetched_at)}};
}

Json change_as_json(const watch::ListedChange& listed) {
    const PageChange& change = listed.change;
    return {{"id", std::to_string(listed.id.value)},
            {"visit", listed.visit.value},
            {"kind", name_of(change.kind)},
            {"weight", name_of(change.weight)},
            {"url", change.url},
            {"title", shown_title(change.title)},
            {"moved_to", change.moved_to},
            {"detected_at", format_time(change.detected_at)},
            {"previous_at", change.previous_at ? format_time(*change.previous_at) : ""},
            {"has_diff", listed.has_diff}};
}

/// Its id is text, since JavaScript's numbers cannot hold 64 bits.
Json crawled_change_as_json(const crawl::Change& change) {
    return {{"id", std::to_string(change.key)},
            {"visit", change.round.value},
            {"kind", change.kind},
            {"weight", change.weight},
            {"url", change.url},
            {"title", shown_title(change.title)},
            {"moved_to", change.moved_to},
            {"detected_at", format_time(change.detected_at)},
            {"previous_at", change.previous_at ? format_time(*change.previous_at) : ""},
            {"has_diff", !change.diff.empty()}};
}

}  // namespace

Json list_sites(const Call& call) {
    return call.read("sites", [&](sql::Connection& database) {
        // A damaged list is reported by the jobs, and on the page of exclusions.
        const ExclusionList excluded = database.is_cluster()
                                           ? cluster::load_exclusions(database)
                                           : load_exclusions().value_or(ExclusionList());
        const Time now = wall_time();
        const auto sites = amble::list_sites(database, listing_in(call), now);
        Json part = part_of(sites.rows, [&](const SiteRow& site) -> Json {
            return {
                {"site", site.name},
                {"reason",
                 printable(site.was_excluded() && !excluded.covering(site.name) ? ""
                                                                                : site.reason)},
                {"pages", site.pages},
                {"queued", site.queued},
                {"bytes", site.bytes.count},
                {"gap_seconds", to_seconds(site.gap)},
                {"wait_seconds", to_seconds(std::max<Duration>(site.pace.not_before - now, 0s))},
                {"excluded", excluded.covering(site.name) != nullptr}};
        });
        if (sites.searched_of > ListRequest::most_searched) {
            part["note"] = fmt::format("This lists {} of the sites. The filter finds any of them.",
                                       format_count(ListRequest::most_searched));
        }
        return part;
    });
}

Json list_pages(const Call& call) {
    return call.read("pages", [&](sql::Connection& database) {
        const auto pages = amble::list_pages(database, listing_in(call), choice_in(call));
        Json part = part_of(pages.rows, page_as_json);
        if (pages.searched_of > ListRequest::most_searched) {
            part["note"] = fmt::format(
                "This looks through {} of {}. {}", format_count(ListRequest::most_searched),
                counted(static_cast<std::uint64_t>(pages.searched_of), "page"),
                pages.is_of_one_site
                    ? "“amble export pages” gives them all."
                    : "Begin the filter with a site's name to look through that site's.");
        }
        return part;
    });
}

Json list_changes(const Call& call) {
    return call.read("changes", [&](sql::Connection& database) {
        const ListRequest listing = listing_in(call);
        return call.text("kind") == "crawl"
                   ? part_of(crawl::list_changes(database, listing), crawled_change_as_json)
                   : part_of(watch::list_changes(database, listing), change_as_json);
    });
}

Json show_diff(const Call& call) {
    return call.read("diff", [&](sql::Connection& database) {
        const std::uint64_t id = parse_unsigned(call.text("id")).value_or(0);
        return Json::parse(diff_as_json(
            call.text("kind") == "crawl"
                ? crawl::load_diff(database, id)
                : watch::load_diff(database, watch::ChangeId{static_cast<std::int64_t>(id)})));
    });
}

Json locate_shared_page(const Call& call) {
    return call.context.cluster->ask([url = call.text("url")](sql::Connection& database) {
        const auto latest = find_page_at(database, url);
        auto copy = locate_best_copy(database, url);
        if (!latest || !copy) {
            throw Failure(bad_input(fmt::format("this job has not fetched {}", in_quotes(url))));
        }
        copy->page.status = latest->status;
        copy->page.error = latest->error;
        const bool has_failed = latest->fetched_at != copy->page.fetched_at;
        Json page = page_as_json(copy->page);
        page.update({{"redirect_to", copy->page.redirect_to},
                     {"failed_at", has_failed ? format_time(latest->fetched_at) : ""},
                     {"head", ""},
                     {"source", ""},
                     {"outline", Json::array()}});
        if (!copy->folder.empty()) {
            page["lies"] = {{"machine", copy->machine},
                            {"workspace", copy->folder},
                            {"file", copy->file},
                            {"offset", copy->offset.value_or(Bytes()).count}};
        }
        return page;
    });
}

}  // namespace amble::ui
