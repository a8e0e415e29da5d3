#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "results/verify/request_json.hpp"
#include "results/verify/verify.hpp"

namespace amble::verify {
namespace {

using Json = nlohmann::ordered_json;

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json time_or_null(std::optional<Time> time) {
    return time ? Json(format_time(*time)) : Json();
}

}  // namespace

Json request_json(const LoggedRequest& request) {
    Json fields{{"url", request.url},
                {"method", request.method},
                {"status", request.status ? Json(*request.status) : Json()},
                {"address", text_or_null(request.address)},
                {"started_at", format_time(request.started_at)},
                {"ended_at", format_time(request.ended_at)},
                {"bytes", request.bytes.count},
                {"error", text_or_null(request.error)},
                {"purpose", request.purpose},
                {"referrer", text_or_null(request.referrer)}};
    if (request.lease_end) {
        fields["worker"] = request.run.value;
    }
    return fields;
}

std::string json_line(const Json& value) {
    return ascii_json_text(value) + "\n";
}

std::string to_json(const Findings& findings, RequestLogReader& log_reader) {
    Json counts = Json::object();
    Json breaches = Json::array();
    for (std::size_t i = 0; i < breach_kind_names.size(); ++i) {
        const std::string id(breach_kind_names.at(i).id);
        counts[id] = findings.by_pledge.at(i).count;
        for (const Breach& breach : findings.by_pledge.at(i).listed) {
            breaches.push_back(
                {{"promise", id},
                 {"detail", breach.detail},
                 {"request", request_json(log_reader.request(breach.request))},
                 {"after",
                  breach.earlier ? request_json(log_reader.request(*breach.earlier)) : Json()}});
        }
    }
    return json_line({
        {"schema", 1},
        {"kept", findings.breach_count() == 0 && findings.is_complete()},
        {"requests", findings.requests},
        {"sites", findings.sites},
        {"runs", findings.runs},
        {"first_at", time_or_null(findings.first_at)},
        {"last_at", time_or_null(findings.last_at)},
        {"shortest_gap_seconds",
         findings.shortest_gap ? Json(to_seconds(*findings.shortest_gap)) : Json()},
        {"most_at_once", findings.most_at_once},
        {"unchecked",
         {{"no_policy", findings.without_policy},
          {"no_robots_txt", findings.without_robots},
          {"purged", findings.purged},
          {"pruned", findings.pruned}}},
        {"counts", counts},
        {"breaches", breaches},
    });
}

}  // namespace amble::verify
