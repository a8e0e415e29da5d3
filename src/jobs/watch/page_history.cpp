#include "jobs/watch/page_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "engine/settings/start.hpp"
#include "jobs/watch/job_type.hpp"
#include "jobs/watch/page_reader.hpp"
#include "jobs/watch/source_rows.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::watch {
namespace {

/// The likeliest first.
std::vector<std::string> spellings_of(const Url& url) {
    const std::string authority(url.authority());
    const std::string target(url.target());
    const std::string twin =
        authority.starts_with("www.") ? authority.substr(4) : "www." + authority;
    const std::string other_target =
        target.ends_with('/') ? target.substr(0, target.size() - 1) : target + "/";
    std::vector<std::string> spellings{url.href()};
    for (const std::string& path : {target, other_target}) {
        for (const std::string& host : {authority, twin}) {
            spellings.push_back(fmt::format("https://{}{}", host, path));
            spellings.push_back(fmt::format("http://{}{}", host, path));
        }
    }
    return spellings;
}

WatchedId watched_at(Workspace& workspace, std::string_view address) {
    require_watch(workspace);
    const Url url = or_throw(Start::parse(address)).url;
    for (const std::string& spelling : spellings_of(url)) {
        if (const auto id = find_watched(workspace.database(), spelling)) {
            return *id;
        }
    }
    throw Failure(
        bad_input(fmt::format("{} is not watched in {}", url.href(), workspace.folder().string()),
                  "`amble export pages` lists the pages that are"));
}

Body body_of(const warc::StoredResponse& stored, const Version& version) {
    return {stored.content, stored.head.find("Content-Type").value_or(""), version.truncated};
}

}  // namespace

void require_watch(Workspace& workspace) {
    if (const std::string job = workspace.job(); job != job_type().name) {
        throw Failure(bad_input(
            fmt::format("{} belongs to `amble {}`, and only `amble watch` keeps a history",
                        workspace.folder().string(), job),
            "choose another workspace with --dir"));
    }
}

PageHistory::PageHistory(Workspace& workspace, std::string_view address)
    : workspace_(workspace),
      page_(load_watched(workspace.database(), watched_at(workspace, address))),
      versions_(load_versions(workspace.database(), page_.id)) {}

std::vector<PageEvent> PageHistory::events() const {
    std::vector<PageEvent> events;
    each_change_of(workspace_.database(), page_.id, [&](VisitId visit, const PageChange& change) {
        events.push_back({visit, change.detected_at, name_of(change.kind), change.title,
                          change.moved_to, change.diff, name_of(change.weight)});
    });
    std::unordered_set<VisitId> with_a_change;
    for (const PageEvent& event : events) {
        with_a_change.insert(event.visit);
    }
    for (const Version& version : versions_) {
        if (!with_a_change.contains(version.visit)) {
            events.push_back({version.visit, version.fetched_at, "stored", version.title});
        }
    }
    std::ranges::stable_sort(events, {}, &PageEvent::visit);
    return events;
}

std::size_t PageHistory::version_at(Time time) const {
    // People copy times from `amble history`, which shows whole milliseconds.
    const auto is_there = [time](const Version& version) {
        return std::chrono::floor<std::chrono::milliseconds>(version.fetched_at) <= time;
    };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(versions_, is_there));
    return std::max<std::size_t>(count, 1) - 1;
}

Comparison PageHistory::compare_versions(const Version& from, const Version& to,
                                         const Table& overrides) const {
    const PageFilter filter =
        PageFilter::from_rules(load_filter_rules(workspace_.database(), page_.source), overrides);
    const Url url = Url::parse(page_.url).value();
    if (!from.rendering.empty() && !to.rendering.empty()) {
        return compare(Body::rendered(unpack_rendering(from.rendering)),
                       Body::rendered(unpack_rendering(to.rendering)), url, filter.of(url));
    }
    const warc::StoredResponse before = or_throw(workspace_.archives().read(from.place));
    const warc::StoredResponse after = or_throw(workspace_.archives().read(to.place));
    return compare(body_of(before, from), body_of(after, to), url, filter.of(url));
}

void export_changes(sql::Connection& database, const ExportOptions& options, RowWriter& writer) {
    each_change_row(database, options.all, begin_table(exported_changes, writer));
}

}  // namespace amble::watch
