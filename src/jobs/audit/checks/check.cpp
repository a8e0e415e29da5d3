#include "jobs/audit/checks/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

struct Registry {
    std::vector<const Rule*> rules;
    std::vector<Check> checks;
};

Registry gather() {
    Registry all;
    for (const Family& family :
         {indexing_rules(),   response_rules(),  redirect_rules(),        robots_rules(),
          ai_signal_rules(),  canonical_rules(), title_rules(),           content_rules(),
          stray_text_rules(), link_rules(),      anchor_rules(),          site_structure_rules(),
          url_rules(),        language_rules(),  pagination_rules(),      sitemap_rules(),
          resource_rules(),   security_rules(),  security_header_rules(), performance_rules(),
          lab_rules(),        markup_rules(),    accessibility_rules(),   structured_data_rules(),
          rendering_rules(),  custom_rules()}) {
        for (const Rule* rule : family.rules) {
            all.rules.push_back(rule);
            all.checks.push_back({rule->id, family.name, rule->severity, rule->title, rule->when,
                                  rule->why, rule->fix, rule->source, rule->is_one_per_url});
        }
    }
    return all;
}

const Registry& registry() {
    static const Registry all = gather();
    return all;
}

std::optional<CheckId> find_among(std::span<const Check> checks, std::string_view id) {
    const auto found = std::ranges::find(checks, id, &Check::id);
    if (found == checks.end()) {
        return std::nullopt;
    }
    return CheckId{static_cast<std::uint16_t>(found - checks.begin())};
}

}  // namespace

std::string_view name_of(Severity severity) {
    if (severity == Severity::error) {
        return "error";
    }
    return severity == Severity::warning ? "warning" : "notice";
}

Result<Severity> parse_severity(std::string_view text) {
    for (const Severity severity : {Severity::notice, Severity::warning, Severity::error}) {
        if (equals_ignoring_case(text, name_of(severity))) {
            return severity;
        }
    }
    return bad_input(fmt::format("{} is no severity", in_quotes(text)),
                     "use error, warning or notice");
}

std::span<const Rule* const> all_rules() {
    return registry().rules;
}

std::span<const Check> all_checks() {
    return registry().checks;
}

const Check& check(CheckId id) {
    return registry().checks.at(id.value);
}

std::optional<CheckId> find_check(std::string_view id) {
    return find_among(all_checks(), id);
}

std::optional<CheckId> maker_of(std::string_view id) {
    if (id.starts_with("a11y-")) {
        return find_check("a11y-RULE");
    }
    return id.starts_with("custom-") ? find_check("custom-NAME") : std::nullopt;
}

Result<std::vector<CheckId>> find_checks(std::string_view name) {
    if (const std::optional<CheckId> maker = maker_of(name)) {
        return std::vector{*maker};
    }
    const bool is_prefix = name.ends_with('*');
    const std::string_view start = name.substr(0, name.size() - (is_prefix ? 1 : 0));
    std::vector<CheckId> found;
    for (CheckId id; id.value < all_checks().size(); ++id.value) {
        if (is_prefix ? check(id).id.starts_with(start) : check(id).id == name) {
            found.push_back(id);
        }
    }
    if (found.empty()) {
        return bad_input(fmt::format("there is no check {}", in_quotes(name)),
                         "`amble checks` lists them");
    }
    return found;
}

Catalogue::Catalogue() : checks_(registry().checks) {}

std::optional<CheckId> Catalogue::find(std::string_view id) const {
    return find_among(checks_, id);
}

CheckId Catalogue::add(Check made) {
    for (std::string_view* text :
         {&made.id, &made.family, &made.title, &made.when, &made.why, &made.fix, &made.source}) {
        *text = *texts_.emplace_back(std::make_shared<const std::string>(*text));
    }
    checks_.push_back(made);
    return {static_cast<std::uint16_t>(checks_.size() - 1)};
}

}  // namespace amble::audit
