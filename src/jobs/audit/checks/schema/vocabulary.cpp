#include "jobs/audit/checks/schema/vocabulary.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "base/text.hpp"

namespace amble::audit {
namespace {

using Terms = std::vector<std::string_view>;

/// By each term: itself, and all that it descends from.
const std::unordered_map<std::string_view, Terms>& lineages() {
    static const auto table = [] {
        std::unordered_map<std::string_view, Terms> all;
        for (const std::string_view line : split(schema_org_terms(), "\n")) {
            all[split_once(line, ' ').first] = split(line, " ");
        }
        for (auto& [term, lineage] : all) {
            for (std::size_t i = 1; i < lineage.size(); ++i) {
                for (const std::string_view ancestor : all.at(lineage[i])) {
                    if (std::ranges::count(lineage, ancestor) == 0) {
                        lineage.push_back(ancestor);
                    }
                }
            }
        }
        return all;
    }();
    return table;
}

}  // namespace

bool is_known_term(std::string_view term) {
    // An action's "query-input" annotates the property "query".
    if (term.ends_with("-input") || term.ends_with("-output")) {
        term = term.substr(0, term.rfind('-'));
    }
    return lineages().contains(term);
}

bool is_kind_of(std::string_view term, std::string_view kind) {
    const auto found = lineages().find(term);
    return found != lineages().end() && std::ranges::count(found->second, kind) > 0;
}

std::optional<std::string_view> schema_org_part(std::string_view address) {
    for (const std::string_view start : {"https://schema.org", "http://schema.org",
                                         "https://www.schema.org", "http://www.schema.org"}) {
        if (address == start || (address.starts_with(start) && address[start.size()] == '/')) {
            return address.substr(std::min(address.size(), start.size() + 1));
        }
    }
    return std::nullopt;
}

std::string_view bare_term(std::string_view term) {
    return term.starts_with("schema:") ? term.substr(7) : schema_org_part(term).value_or(term);
}

}  // namespace amble::audit
