#include <nlohmann/json.hpp>

#include <array>

#include "base/json_text.hpp"
#include "tools/plan/figures.hpp"
#include "tools/plan/plan.hpp"

namespace amble::plan {
namespace {

using Json = nlohmann::ordered_json;

// In the order of their enumerations.
constexpr auto ending_ids =
    std::to_array<std::string_view>({"done", "max_pages", "max_time", "max_disk", "disk_full"});
constexpr auto brake_ids = std::to_array<std::string_view>(
    {"gap", "crawl_delay", "site_bytes", "responses", "max_bandwidth", "machine"});
constexpr auto basis_ids =
    std::to_array<std::string_view>({"assumed", "limit", "trial_so_far", "counted"});

double rounded_seconds(Duration time) {
    return to_seconds(std::chrono::round<std::chrono::milliseconds>(time));
}

Json json_of(const Estimate& estimate) {
    return {{"seconds", rounded_seconds(estimate.time)},
            {"pages", whole_number(estimate.load.pages)},
            {"requests", whole_number(estimate.load.requests)},
            {"bytes", whole_number(estimate.load.bytes)},
            {"disk_bytes", estimate.disk.count}};
}

Json json_of(const std::vector<Note>& notes) {
    Json list = Json::array();
    for (const Note& note : notes) {
        list.push_back({{"id", note.id}, {"text", note.text}});
    }
    return list;
}

Json basis_json(const Outline& outline) {
    return {{"trial", outline.trial.empty() ? Json() : Json(outline.trial.string())},
            {"site_pages", basis_ids.at(static_cast<std::size_t>(outline.basis))},
            {"page_bytes", outline.costs.page.count},
            {"response_seconds", to_seconds(outline.costs.response)},
            {"pages_done", outline.pages_done}};
}

}  // namespace

std::string to_json(const Plan& plan) {
    const Outline& outline = plan.outline;
    const Estimate& run = plan.run;
    Json json{{"schema", 1},
              {"job", outline.job},
              {"workspace", outline.folder.string()},
              {"sites", outline.site_count()}};
    json.update(json_of(run));
    json.update(Json{
        {"least_seconds", rounded_seconds(run.least_time)},
        {"bytes_per_second", whole_number(a_second(run.load.bytes, run))},
        {"free_disk_bytes", outline.free_disk ? Json(outline.free_disk->count) : Json()},
        {"per_site",
         {{"pages", whole_number(a_site(run.load.pages, outline))},
          {"requests", whole_number(a_site(run.load.requests, outline))},
          {"bytes", whole_number(a_site(run.load.bytes, outline))},
          {"gap_seconds", to_seconds(run.gap)},
          {"at_once", run.at_once}}},
        {"paced_by", brake_ids.at(static_cast<std::size_t>(run.brake))},
        {"ending", ending_ids.at(static_cast<std::size_t>(run.ends_at))},
        {"finishes", plan.finishes()},
        {"fits", plan.fits()},
        {"whole", json_of(plan.whole)},
        {"later_visit", plan.later_visit ? json_of(*plan.later_visit) : Json()},
        {"basis", basis_json(outline)},
        {"remembered", plan.remembered},
        {"warnings", json_of(plan.warnings)},
        {"advice", json_of(plan.advice)},
    });
    return ascii_json_text(json);
}

}  // namespace amble::plan
