#pragma once

#include <nlohmann/json.hpp>

#include <mutex>

#include "app/ui/cluster_link.hpp"
#include "app/ui/guard.hpp"
#include "app/ui/practice_sites.hpp"
#include "app/ui/workspace_directory.hpp"
#include "base/json_text.hpp"
#include "engine/control/order.hpp"
#include "engine/gate/exclusion_list.hpp"
#include "engine/store/workspace.hpp"

// What the app's script can ask for, as POST /api/NAME with a JSON object. web/ui/types.js
// describes the answers. Each may throw `Failure`. This header is private to the folder.
namespace amble::ui {

using Json = nlohmann::json;

/// What all calls share.
struct Context {
    WorkspaceDirectory directory;
    Guard guard;
    /// Null unless the app shows a cluster.
    std::unique_ptr<ClusterLink> cluster;
    /// Held while a job is being started or removed.
    std::mutex starting;
    PracticeSites practice_sites;
};

struct Call {
    Context& context;
    Json input;

    std::string text(const char* field) const { return input.value(field, ""); }
    Path folder() const { return context.directory.workspace(text("job")); }
    std::string flag() const { return context.directory.flag_for(text("job")); }
    std::unique_ptr<Workspace> open() const { return Workspace::open_to_read(folder()); }
    /// Asks the job's database, whether it is a workspace's or a cluster's. `what` names the
    /// question for `ClusterLink::ask_sparingly`.
    Json read(const std::string& what, const std::function<Json(sql::Connection&)>& work) const {
        return context.cluster ? context.cluster->ask_sparingly(what + json_text(input), work)
                               : work(open()->database());
    }
};

/// A list is given in parts of this many rows.
constexpr std::size_t rows_at_once = 50;

// job_calls.cpp
Json list_jobs(const Call& call);
Json describe_job(const Call& call);
Json downloads_for(const Call& call, std::string_view job);
/// `fallback` names a job that has no start.
Json starts_in(sql::Connection& database, const std::string& fallback);
Json visit_in(sql::Connection& database);
// form_calls.cpp
Json last_form(const Call& call);
Json try_filters(const Call& call);
Json test_channels(const Call& call);
Json start_practice_site(const Call& call);
// start_calls.cpp
Json plan_job(const Call& call);
Json start_job(const Call& call);
// upkeep_calls.cpp
/// The name that the user gave the job, or empty.
std::string title_in(const Path& workspace);
Json rename_job(const Call& call);
Json describe_removal(const Call& call);
Json remove_job(const Call& call);
Json set_user_unit(const Call& call);
// result_calls.cpp
Json list_gaps(const Call& call);
Json describe_channels(const Call& call);
Json list_comparisons(const Call& call);
// steering_calls.cpp
Json steer_job(const Call& call);
Json list_exclusions(const Call& call);
Json add_exclusion(const Call& call);
Json lift_exclusion(const Call& call);
control::Order order_in(const Call& call);
Exclusion exclusion_in(const Call& call, const ExclusionList& known);
Json exclusions_as_json(const ExclusionList& list);
// activity.cpp
/// So that a glance at a huge crawl stays cheap. The charts then cover less than the whole run.
constexpr std::int64_t most_charted = 50'000;
/// A cluster's charts begin at `since`. With `now`, they go on to then.
Json activity_of(sql::Connection& database, Time since, std::optional<Time> now);
// table_calls.cpp
Json list_sites(const Call& call);
Json list_pages(const Call& call);
Json list_changes(const Call& call);
Json show_diff(const Call& call);
Json locate_shared_page(const Call& call);
// stored_page.cpp
Json show_stored_page(const Call& call);
// question_calls.cpp
Json search_text(const Call& call);
Json verify_conduct(const Call& call);
Json explain_why(const Call& call);
// cluster_calls.cpp
Json describe_cluster(const Call& call);
Json steer_cluster(const Call& call);
Json list_shared_exclusions(const Call& call);
Json add_shared_exclusion(const Call& call);
Json lift_shared_exclusion(const Call& call);
Json verify_cluster(const Call& call);

/// A number, or null.
template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

}  // namespace amble::ui
