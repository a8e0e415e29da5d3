#pragma once

#include <nlohmann/json.hpp>

#include <mutex>

#include "demo/site.hpp"
#include "store/workspace.hpp"
#include "ui/guard.hpp"
#include "ui/shelf.hpp"

// What the app's script can ask for, as POST /api/NAME with a JSON object. web/ui/types.js
// describes the answers. Each may throw `Failure`. This header is private to the folder.
namespace amble::ui {

using Json = nlohmann::json;

/// What all calls share.
struct Context {
    Shelf shelf;
    Guard guard;
    /// Held while a job or the practice site is being started.
    std::mutex starting;
    std::unique_ptr<demo::Site> practice_site;
};

struct Call {
    Context& context;
    Json input;

    std::string text(const char* field) const { return input.value(field, ""); }
    Path folder() const { return context.shelf.workspace(text("job")); }
    std::unique_ptr<Workspace> open() const { return Workspace::open_to_read(folder()); }
};

/// In a workspace: what a job that the app started would have printed on a terminal.
constexpr std::string_view output_name = "output.log";
/// A list is given in parts of this many rows.
constexpr std::size_t rows_at_once = 50;

// job_calls.cpp
Json list_jobs(const Call& call);
Json describe_job(const Call& call);
// start_calls.cpp
Json last_form(const Call& call);
Json plan_job(const Call& call);
Json start_job(const Call& call);
Json start_practice_site(const Call& call);
// steering_calls.cpp
Json steer_job(const Call& call);
Json list_exclusions(const Call& call);
Json add_exclusion(const Call& call);
Json lift_exclusion(const Call& call);
// activity.cpp
Json activity_of(Workspace& workspace, bool is_live);
// table_calls.cpp
Json list_sites(const Call& call);
Json list_pages(const Call& call);
Json list_changes(const Call& call);
Json show_diff(const Call& call);
// stored_page.cpp
Json show_stored_page(const Call& call);
// question_calls.cpp
Json search_text(const Call& call);
Json verify_conduct(const Call& call);
Json explain_why(const Call& call);

/// A number, or null.
template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

}  // namespace amble::ui
