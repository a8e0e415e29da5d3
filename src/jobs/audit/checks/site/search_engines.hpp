#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/robots/rules.hpp"
#include "jobs/audit/checks/model.hpp"

namespace amble::audit {

enum class SearchEngine : std::uint8_t { google, bing };

/// The site's robots.txt files as search engines read them, which need not be as amble does.
class SearchEngineRules {
public:
    explicit SearchEngineRules(const Model& model);

    /// Nothing if the robots.txt for `url` was not read. The verdict lives as long as this object.
    std::optional<robots::Verdict> check(const Url& url, SearchEngine engine) const;

private:
    struct Rules {
        robots::Rules google;
        robots::Rules bing;
    };

    std::unordered_map<std::string, Rules> by_origin_;
};

/// Whether it gave rules, or showed by a 4xx that there are none.
bool was_read(const RobotsFile& file);

}  // namespace amble::audit
