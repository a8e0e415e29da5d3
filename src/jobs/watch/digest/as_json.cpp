#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "jobs/watch/digest/render.hpp"
#include "jobs/watch/digest/wording.hpp"

namespace amble {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// Goes up when a field is removed or changes its meaning, not when one is added.
constexpr int schema = 1;

OrderedJson text_or_null(const std::string& text) {
    return text.empty() ? OrderedJson() : OrderedJson(text);
}

OrderedJson row_for(VisitId visit, const PageChange& change) {
    return {
        {"visit", visit.value},
        {"url", change.url},
        {"kind", name_of(change.kind)},
        {"diff", change.diff},
        {"detected_at", format_time(change.detected_at)},
        {"previous_at",
         change.previous_at ? OrderedJson(format_time(*change.previous_at)) : OrderedJson()},
        {"title", text_or_null(change.title)},
        {"moved_to", text_or_null(change.moved_to)},
        {"weight", name_of(change.weight)},
    };
}

OrderedJson counts_of(const Digest& digest) {
    OrderedJson counts = {
        {"listed", digest.counts.listed},
        {"fetched", digest.counts.fetched},
        {"unchanged", digest.counts.unchanged},
    };
    for (const ChangeKind kind : change_kinds) {
        counts[std::string(name_of(kind))] = digest.change_count(kind);
    }
    counts["minor"] = digest.folded_count();
    return counts;
}

OrderedJson problems_of(const Digest& digest) {
    OrderedJson problems = OrderedJson::array();
    for (const WatchProblem& problem : digest.problems) {
        problems.push_back({
            {"site", problem.site},
            {"kind", name_of(problem.kind)},
            {"count", problem.count},
            {"summary", wording::problem(problem)},
            {"examples", problem.examples},
            {"detail", problem.detail},
        });
    }
    return problems;
}

}  // namespace

std::string digest_as_json(const Digest& digest) {
    std::string json = json_text(OrderedJson{
        {"schema", schema},
        {"visit", digest.visit.value},
        {"summary", headline(digest)},
        {"started_at", format_time(digest.started_at)},
        {"ended_at", format_time(digest.ended_at)},
        {"sites", digest.sites},
        {"baseline", digest.baseline},
        {"counts", counts_of(digest)},
        {"problems", problems_of(digest)},
        {"notes", wording::notes(digest)},
        {"changes", OrderedJson::array()},
    });
    // The rows are serialised one by one, since a JSON tree of them all takes far more memory.
    constexpr std::string_view ending = "]}";
    json.resize(json.size() - ending.size());
    for (const PageChange& change : digest.changes) {
        json += json.ends_with('[') ? "" : ",";
        json += json_text(row_for(digest.visit, change));
    }
    json += ending;
    return json;
}

}  // namespace amble
