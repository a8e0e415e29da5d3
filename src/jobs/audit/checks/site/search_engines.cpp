#include "jobs/audit/checks/site/search_engines.hpp"

namespace amble::audit {

SearchEngineRules::SearchEngineRules(const Model& model) {
    for (const RobotsFile& file : model.robots()) {
        if (was_read(file)) {
            const std::string_view body = file.status / 100 == 2 ? file.body : std::string_view();
            const auto rules_of = [body](std::string_view token) {
                return robots::Rules::parse(body, token, robots::NameMatch::leading_token);
            };
            by_origin_[file.url.origin()] = {rules_of("Googlebot"), rules_of("Bingbot")};
        }
    }
}

std::optional<robots::Verdict> SearchEngineRules::check(const Url& url, SearchEngine engine) const {
    const auto found = by_origin_.find(url.origin());
    if (found == by_origin_.end()) {
        return std::nullopt;
    }
    return (engine == SearchEngine::google ? found->second.google : found->second.bing).check(url);
}

bool was_read(const RobotsFile& file) {
    return file.status != 0 && file.status != 429 && file.status < 500;
}

}  // namespace amble::audit
