#include "jobs/audit/checks/extractor.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

constexpr Rule custom_name{
    .id = "custom-NAME",
    .severity = Severity::warning,
    .title = "A check of your own",
    .when =
        "A page has no match for --require NAME=MATCH, or has one for --forbid NAME=MATCH. MATCH "
        "is as in --extract.",
    .why = "The page breaks a rule that you set for the site.",
    .fix = "Add what is required, or remove what is forbidden.",
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const CustomCheck& custom : page.response.settings.custom_checks()) {
                const std::vector<std::string> values =
                    custom.extractor.values_in(page.seen.source, page.seen.tree());
                const std::string match = in_quotes(custom.extractor.match());
                if (!custom.is_forbidden && values.empty()) {
                    notes.add_about({.made_id = custom.id()}, "Nothing matches {}.", match);
                } else if (custom.is_forbidden && !values.empty()) {
                    notes.add_about({.made_id = custom.id()}, "It has a match for {}{}.{}", match,
                                    values.front().empty() ? "" : ": " + in_quotes(values.front()),
                                    values.size() < Extractor::most_values
                                        ? how_many_more(values.size())
                                        : " There are many more on the page.");
                }
            }
        },
};

}  // namespace

void add_custom_checks(const Settings& settings, Catalogue& checks) {
    for (const CustomCheck& custom : settings.custom_checks()) {
        Check made = check(find_check(custom_name.id).value());
        const std::string id = custom.id();
        const std::string title = fmt::format(
            "Page {} {}", custom.is_forbidden ? "has the forbidden" : "lacks the required",
            in_quotes(custom.extractor.name()));
        const std::string when =
            fmt::format("{} on the page matches {}.", custom.is_forbidden ? "Something" : "Nothing",
                        in_quotes(custom.extractor.match()));
        made.id = id;
        made.title = title;
        made.when = when;
        made.fix = custom.is_forbidden ? "Remove it from the page." : "Add it to the page.";
        checks.add(made);
    }
}

Family custom_rules() {
    return {"Your own checks", {&custom_name}};
}

}  // namespace amble::audit
