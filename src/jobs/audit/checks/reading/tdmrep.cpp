#include "jobs/audit/checks/reading/tdmrep.hpp"

#include <nlohmann/json.hpp>

namespace amble::audit {

std::vector<Reservation> read_tdmrep(std::string_view json) {
    std::vector<Reservation> rules;
    const auto file = nlohmann::json::parse(json, nullptr, false);
    if (!file.is_array()) {
        return rules;
    }
    for (const nlohmann::json& rule : file) {
        const auto location = rule.find("location");
        const auto reservation = rule.find("tdm-reservation");
        if (location != rule.end() && location->is_string() && reservation != rule.end()) {
            rules.push_back({location->get<std::string>(), *reservation == 1});
        }
    }
    return rules;
}

}  // namespace amble::audit
