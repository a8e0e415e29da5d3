#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "results/crawl_report/statistics.hpp"

namespace amble::crawl_report {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const std::vector<Share>& shares) {
    Json list = Json::array();
    for (const Share& share : shares) {
        list.push_back({{"label", share.label}, {"count", share.count}});
    }
    return list;
}

Json json_of(const Timeline& timeline) {
    Json list = Json::array();
    Time at = timeline.start;
    for (const auto& [served, redirected, missing, refused, failed] : timeline.steps) {
        list.push_back({{"from", format_time(at)},
                        {"served", served},
                        {"redirected", redirected},
                        {"not_found", missing},
                        {"refused", refused},
                        {"failed", failed}});
        at += timeline.step;
    }
    return list;
}

}  // namespace

std::string to_json(const Statistics& statistics, std::size_t dead_links) {
    const auto time = [&statistics](Time at) {
        return statistics.requests == 0 ? Json() : Json(format_time(at));
    };
    const Json json{
        {"schema", 1},
        {"job", statistics.job},
        {"first_request_at", time(statistics.first_request_at)},
        {"last_request_at", time(statistics.last_request_at)},
        {"sites", statistics.sites.size()},
        {"pages", statistics.pages},
        {"queued", statistics.queued},
        {"requests", statistics.requests},
        {"bytes", statistics.received.count},
        {"dead_links", dead_links},
        {"answers", json_of(statistics.answers)},
        {"depths", json_of(statistics.depths)},
        {"media_types", json_of(statistics.media_types)},
        {"wishes", json_of(statistics.preferences)},
        {"languages", json_of(statistics.languages)},
        {"language_sample", statistics.language_sample},
        {"page_sizes", json_of(statistics.sizes)},
        {"response_times", json_of(statistics.waits)},
        {"timeline", json_of(statistics.timeline)},
    };
    return ascii_json_text(json);
}

}  // namespace amble::crawl_report
