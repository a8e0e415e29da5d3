#include <nlohmann/json.hpp>

#include "results/verify/request_json.hpp"
#include "tools/why/answer.hpp"

namespace amble::why {

std::string to_json(const Answer& answer) {
    using Json = nlohmann::ordered_json;
    Json requests = Json::array();
    for (const Account& account : answer.accounts) {
        Json request = verify::request_json(account.request);
        request["user_agent"] = account.user_agent;
        request["because"] = account.cause;
        request["allowed_by"] = account.permission;
        request["gap_seconds"] = account.gap ? Json(to_seconds(*account.gap)) : Json();
        requests.push_back(std::move(request));
    }
    Json reasons = Json::array();
    for (const Reason& reason : answer.reasons) {
        reasons.push_back({{"reason", reason.id}, {"text", reason.text}});
    }
    const auto time = [](std::optional<Time> at) { return at ? Json(format_time(*at)) : Json(); };
    return verify::json_line({
        {"schema", 1},
        {"subject", answer.subject},
        {"request_count", answer.request_count},
        {"bytes", answer.bytes.count},
        {"first_at", time(answer.first_at)},
        {"last_at", time(answer.last_at)},
        {"breaches", answer.findings ? Json(answer.findings->breach_count()) : Json()},
        {"requests", requests},
        {"trail", answer.trail},
        {"reasons", reasons},
    });
}

}  // namespace amble::why
