// The lists of a cluster's sites, pages and changes. No query here reads more than a set number of
// pages.

#include <fmt/core.h>

#include "app/ui/table_rows.hpp"
#include "base/json_text.hpp"
#include "cluster/control/exclusions.hpp"
#include "cluster/read/site_choice.hpp"
#include "jobs/watch/digest/diff_json.hpp"

namespace amble::ui {
namespace {

constexpr std::uint64_t most_rows_listed = 50'000;

/// Of a filter such as "example.com/docs", or a whole URL. Empty if the job has no such site.
cluster::SiteKeys sites_named_in(pg::Connection& connection, const std::string& filter) {
    const auto url = Url::parse(filter.contains("://") ? filter : "http://" + filter);
    if (!url) {
        return {};
    }
    return connection.value<cluster::SiteKeys>(
        "SELECT ARRAY(SELECT id FROM amble.sites WHERE id = ANY ($1))",
        cluster::possible_sites(url->host()));
}

Json shared_pages(pg::Connection& connection, const Call& call) {
    const std::string filter = lowercase(trim(call.text("filter")));
    auto pages = connection.value<std::uint64_t>("SELECT sum(pages)::bigint FROM amble.workers");
    const auto sites =
        pages > most_rows_listed ? sites_named_in(connection, filter) : cluster::SiteKeys();
    Json part = part_of_pages(connection.query(
        "SELECT * FROM (SELECT url, title, status, error, fetched_at FROM amble.pages "
        "WHERE NOT is_asset AND ($1 OR site = ANY ($2)) LIMIT $3) some_pages "
        "WHERE (strpos(lower(url), lower($4)) > 0 OR strpos(lower(title), lower($4)) > 0) "
        "AND (NOT $5 OR status IS NULL OR status >= 400) ORDER BY fetched_at, url LIMIT $6 OFFSET "
        "$7",
        sites.empty(), sites, most_rows_listed, filter, call.input.value("failed", false),
        rows_at_once + 1, offset_in(call)));
    if (!sites.empty()) {
        pages = connection.value<std::uint64_t>(
            "SELECT sum(pages)::bigint FROM amble.sites WHERE id = ANY ($1)", sites);
    }
    if (pages > most_rows_listed) {
        part["note"] = fmt::format(
            "This looks through {} of {}. {}", format_count(most_rows_listed),
            counted(pages, "page"),
            sites.empty() ? "Begin the filter with a site's name to look through that site's."
                          : "“amble export pages” gives them all.");
    }
    return part;
}

Json shared_sites(pg::Connection& connection, const Call& call) {
    const ExclusionList excluded = cluster::load_exclusions(connection);
    // What has come to a site's inbox is counted up to a point, and only for the rows shown.
    Json part = part_of_sites(
        connection.query(
            "SELECT name, reason, pages, queued + (SELECT count(*) FROM "
            "(SELECT FROM amble.inbox WHERE site = s.id LIMIT 1000) posted), bytes, gap, "
            "(SELECT not_before - now() FROM amble.permits WHERE id = s.id) FROM ("
            "SELECT * FROM (SELECT * FROM amble.sites WHERE strpos(name, $1) > 0 ORDER BY id "
            "LIMIT $2) some_sites ORDER BY name LIMIT $3 OFFSET $4) s ORDER BY name",
            lowercase(trim(call.text("filter"))), most_rows_listed, rows_at_once + 1,
            offset_in(call)),
        excluded);
    if (trim(call.text("filter")).empty() &&
        connection.value<bool>("SELECT EXISTS (SELECT FROM amble.sites OFFSET $1)",
                               most_rows_listed)) {
        part["note"] = fmt::format("This lists {} of the sites. The filter finds any of them.",
                                   format_count(most_rows_listed));
    }
    return part;
}

}  // namespace

Json list_shared_sites(const Call& call) {
    return call.context.cluster->ask_sparingly(
        "sites" + json_text(call.input),
        [&](pg::Connection& connection) { return shared_sites(connection, call); });
}

Json list_shared_pages(const Call& call) {
    return call.context.cluster->ask_sparingly(
        "pages" + json_text(call.input),
        [&](pg::Connection& connection) { return shared_pages(connection, call); });
}

Json list_shared_changes(const Call& call) {
    return call.context.cluster->ask_sparingly(
        "changes" + json_text(call.input), [&](pg::Connection& connection) {
            return part_of_changes(connection.query(
                "SELECT id, kind, url, title, moved_to, detected_at, previous_at, diff != '' "
                "FROM amble.changes ORDER BY visit DESC, kind != 'changed', id LIMIT $1 OFFSET $2",
                rows_at_once + 1, offset_in(call)));
        });
}

Json show_shared_diff(const Call& call) {
    return call.context.cluster->ask([&](pg::Connection& connection) {
        return Json::parse(diff_as_json(
            connection.value<std::string>("SELECT diff FROM amble.changes WHERE id = $1",
                                          call.input.value("id", std::int64_t{0}))));
    });
}

Json locate_shared_page(const Call& call) {
    const std::string address = call.text("url");
    const std::optional<Url> url = Url::parse(address);
    return call.context.cluster->ask([&](pg::Connection& connection) {
        pg::Rows row = connection.query(
            "SELECT p.url, c.title, p.status, p.error, c.fetched_at, c.redirect_to, machine, "
            "folder, "
            "a.name, c.archive_offset, nullif(p.fetched_at, c.fetched_at) FROM amble.pages p, "
            "LATERAL (SELECT *, 0 AS rank FROM amble.good_copies WHERE (site, key) = (p.site, "
            "p.key) "
            "UNION ALL SELECT p.*, 1 ORDER BY rank LIMIT 1) c "
            "LEFT JOIN amble.archives a ON a.id = c.archive "
            "LEFT JOIN amble.workspaces w ON w.id = a.workspace WHERE p.site = ANY ($1) AND p.key "
            "= $2",
            url ? cluster::possible_sites(url->host()) : cluster::SiteKeys(), key_of(address));
        if (!row.next()) {
            throw Failure(
                bad_input(fmt::format("this job has not fetched {}", in_quotes(address))));
        }
        PageRow found;
        row.read(found.url, found.title, found.status, found.error, found.fetched_at,
                 found.redirect_to);
        Json page = page_as_json(found);
        page.update({{"redirect_to", found.redirect_to},
                     {"failed_at", row.is_null(10) ? "" : format_time(row.get<Time>(10))},
                     {"head", ""},
                     {"source", ""},
                     {"outline", Json::array()}});
        if (!row.is_null(6)) {
            page["lies"] = {{"machine", row.get<std::string>(6)},
                            {"workspace", row.get<std::string>(7)},
                            {"file", row.get<std::string>(8)},
                            {"offset", row.get<std::uint64_t>(9)}};
        }
        return page;
    });
}

}  // namespace amble::ui
