#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/json_text.hpp"
#include "jobs/crawl/summary.hpp"

namespace amble::crawl {
namespace {

using Json = nlohmann::ordered_json;

std::string ending_of(const Summary& summary) {
    if (summary.run.ending == Ending::at_max_disk) {
        return "max_disk";
    }
    if (summary.run.ending != Ending::finished) {
        return summary.run.ending == Ending::interrupted ? "interrupted" : "max_time";
    }
    if (!summary.failure.empty()) {
        return "failed";
    }
    if (summary.limit != Limit::none) {
        std::string name(flag_of(summary.limit));
        std::ranges::replace(name, '-', '_');
        return name;
    }
    return "done";
}

}  // namespace

std::string to_json(const Summary& summary) {
    const Tally& tally = summary.tally;
    Json skipped = Json::object();
    for (const SkipName& name : skip_names) {
        const auto found = tally.skipped.find(name.reason);
        skipped[name.id] = found == tally.skipped.end() ? 0 : found->second;
    }
    Json left = Json::array();
    for (const LeftSite& site : summary.left) {
        left.push_back({{"site", site.name}, {"reason", site.reason}});
    }
    Json sprung = Json::array();
    for (const traps::Trap& trap : summary.traps) {
        sprung.push_back({{"kind", traps::id_of(trap.kind)},
                          {"pattern", trap.pattern},
                          {"example", trap.example},
                          {"skipped", trap.dropped}});
    }
    Json found = Json::array();
    for (const traps::Mirror& mirror : summary.mirrors) {
        found.push_back({{"mirror", mirror.origin}, {"of", mirror.original}});
    }
    const Json json{
        {"schema", 1},
        {"job", "crawl"},
        {"ending", ending_of(summary)},
        {"error", summary.failure.empty() ? Json() : Json(summary.failure)},
        {"workspace", summary.workspace.string()},
        {"seconds", to_seconds(summary.run.elapsed)},
        {"requests", summary.run.requests},
        {"bytes", summary.run.received.count},
        {"archived", tally.archived},
        {"average_page_bytes", summary.average_page_size().count},
        {"truncated", tally.truncated},
        {"repeats", tally.repeats},
        {"unchanged", tally.unchanged},
        {"assets", tally.assets},
        {"redirects", tally.redirects},
        {"not_html", tally.not_pages},
        {"failed", tally.failed()},
        {"failures", tally.failures},
        {"skipped", skipped},
        {"left", left},
        {"traps", sprung},
        {"mirrors", found},
        {"pages", summary.pages},
        {"queued", summary.queued},
        {"sites", summary.sites},
        {"warc_bytes", summary.archive_size.count},
    };
    return ascii_json_text(json);
}

}  // namespace amble::crawl
