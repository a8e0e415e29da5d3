// Turns axe-core's violations into checks and findings.

#include <algorithm>
#include <array>

#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// Rules of axe-core, with the check of ours that looks for the same fault.
constexpr auto overlaps = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"image-alt", "image-alt-missing"},
    {"link-name area-alt", "link-text-empty"},
    {"label select-name button-name input-button-name input-image-alt", "control-unlabelled"},
    {"html-has-lang", "lang-missing"},
    {"html-lang-valid", "lang-invalid"},
    {"document-title", "title-missing"},
    {"meta-refresh", "redirect-refresh"},
    {"duplicate-id duplicate-id-active duplicate-id-aria", "id-duplicate"},
});

bool is_reported_by_us(const Site& site, UrlId id, std::string_view rule) {
    return std::ranges::any_of(overlaps, [&](const auto& overlap) {
        return is_one_of(rule, overlap.first) &&
               std::ranges::count(site.visit(id).faults, find_check(overlap.second).value(),
                                  &Fault::check) > 0;
    });
}

Severity severity_of(const Violation& violation) {
    if (violation.impact == "critical") {
        return Severity::error;
    }
    return violation.impact == "serious" ? Severity::warning : Severity::notice;
}

std::string id_of(const Violation& violation) {
    return "a11y-" + printable(shortened(violation.rule, 60));
}

/// The element and its parent. Further up, a template often has a class for each page.
std::string_view nearest_steps(std::string_view selector) {
    const std::size_t last = selector.rfind(" > ");
    const std::size_t before =
        last == std::string_view::npos ? last : selector.substr(0, last).rfind(" > ");
    return before == std::string_view::npos ? selector : selector.substr(before + 3);
}

std::span<const Violation> violations_in(const Measurement& measurement) {
    return measurement.violations ? *measurement.violations : std::span<const Violation>();
}

std::string as_sentence(std::string_view text) {
    const std::string sentence = printable(shortened(collapse_spaces(text), 400));
    return sentence.empty() || sentence.ends_with('.') ? sentence : sentence + ".";
}

constexpr Rule a11y_rule{
    .id = "a11y-RULE",
    .severity = Severity::warning,
    .title = "A rule of WCAG is broken",
    .when =
        "A measured page breaks axe-core's rule RULE for WCAG A or AA, and no other check reports "
        "that. A critical impact is an error, a serious one a warning, and any other a notice.",
    .why = "Some people with disabilities cannot read or use that part of the page.",
    .fix = "Mend the element as the evidence says. The rule's own page has examples.",
    .source = source::wcag,
    .weight = small_harm,
    .fold = Fold::when_common,
    .is_one_per_url = true,
    .subject = Subject::accessibility,
    .unless = [](const Site& site) -> std::string_view {
        if (const std::string_view why = nothing_was_measured(site); !why.empty()) {
            return why;
        }
        if (!site.audit_context().why_no_axe.empty()) {
            return site.audit_context().why_no_axe;
        }
        const bool has_run = std::ranges::any_of(site.model().measurements(), [](const auto& each) {
            return each.second.violations.has_value();
        });
        return has_run ? "" : "axe-core ran to its end on no page of the sample";
    },
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const auto& [id, measurement] : site.model().measurements()) {
                for (const Violation& each : violations_in(measurement)) {
                    if (!is_reported_by_us(site, id, each.rule)) {
                        notes.at(id).add_about(
                            {.cause = nearest_steps(each.first.selector),
                             .traits = {severity_of(each)},
                             .made_id = id_of(each)},
                            "At {}: {}{}", name_element(each.first),
                            as_sentence(each.message.empty() ? each.help : each.message),
                            how_many_more(each.count));
                    }
                }
            }
        },
};

}  // namespace

void add_accessibility_checks(const Model& model, Catalogue& checks) {
    std::map<std::string, const Violation*> by_id;
    for (const auto& [url, measurement] : model.measurements()) {
        for (const Violation& each : violations_in(measurement)) {
            by_id.try_emplace(id_of(each), &each);
        }
    }
    for (const auto& [id, violation] : by_id) {
        Check made = check(find_check(a11y_rule.id).value());
        const std::string title = printable(shortened(violation->help, 200));
        const std::string when = fmt::format("A measured page breaks this rule of axe-core: {}",
                                             as_sentence(violation->description));
        made.id = id;
        made.severity = severity_of(*violation);
        made.title = title.empty() ? made.title : title;
        made.when = when;
        made.source =
            violation->help_url.starts_with("https://") ? violation->help_url : made.source;
        checks.add(made);
    }
}

Family accessibility_rules() {
    return {"Markup, mobile and accessibility", {&a11y_rule}};
}

}  // namespace amble::audit
