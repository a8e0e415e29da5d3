#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

void note_all(const std::vector<std::string>& faults, Notes& notes) {
    for (const std::string& fault : faults) {
        notes.add_distinct("{}", fault);
    }
}

constexpr Rule structured_data_unparseable{
    .id = "structured-data-unparseable",
    .severity = Severity::error,
    .title = "Structured data is not valid JSON",
    .when = "A JSON-LD script is empty or cannot be parsed.",
    .why = "Search engines discard the whole block.",
    .fix = "Produce it with a JSON encoder. Look for trailing commas and unescaped quotes.",
    .on_page = [](const Page& page,
                  Notes& notes) { note_all(page.structured_data.unparseable, notes); },
};

constexpr Rule structured_data_invalid{
    .id = "structured-data-invalid",
    .severity = Severity::warning,
    .title = "Structured data has unknown or missing terms",
    .when =
        "JSON-LD lacks @context or @type, or it or microdata uses a name that schema.org does not "
        "have.",
    .why = "Search engines pass over what they do not recognise.",
    .fix = "Give @context and @type, and spell each name as schema.org does, capitals included.",
    .on_page = [](const Page& page,
                  Notes& notes) { note_all(page.structured_data.invalid, notes); },
};

constexpr Rule structured_data_incomplete{
    .id = "structured-data-incomplete",
    .severity = Severity::warning,
    .title = "Structured data lacks a required property",
    .when =
        "A JSON-LD item such as a Product, Event or Recipe lacks a property that its rich result "
        "needs.",
    .why = "Without it the page cannot get a rich result, such as stars, a price or a date.",
    .fix = "Add the property, with a value that the page also shows.",
    .on_page = [](const Page& page,
                  Notes& notes) { note_all(page.structured_data.incomplete, notes); },
};

constexpr Rule social_tags_missing{
    .id = "social-tags-missing",
    .title = "Tags for sharing are missing",
    .when = "An indexable page, as served, lacks og:title, og:image or twitter:card.",
    .why = "A shared link shows without a picture or a proper headline.",
    .fix = "Add og:title, og:image and twitter:card to the HTML as it is served.",
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            // Social networks run no scripts.
            std::vector<std::string_view> missing{"og:title", "og:image", "twitter:card"};
            std::erase_if(missing, [&](std::string_view name) {
                return !page.raw.meta(name).empty() ||
                       (name == "og:image" && !page.raw.meta("og:image:url").empty());
            });
            if (!missing.empty()) {
                const std::string names = fmt::format("{}", fmt::join(missing, ", "));
                notes.add_for(names, "Missing: {}.", names);
            }
        },
};

}  // namespace

Family structured_data_rules() {
    return {"Structured data and sharing",
            {&structured_data_unparseable, &structured_data_invalid, &structured_data_incomplete,
             &social_tags_missing}};
}

}  // namespace amble::audit
