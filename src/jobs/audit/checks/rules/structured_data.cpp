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
    .source = source::structured_data,
    .on_page = [](const Page& page,
                  Notes& notes) { note_all(page.structured_data.unparseable, notes); },
};

constexpr Rule structured_data_invalid{
    .id = "structured-data-invalid",
    .severity = Severity::warning,
    .title = "Structured data has unknown or missing terms",
    .when =
        "JSON-LD lacks @context or @type, or it, microdata or RDFa uses a name that schema.org "
        "does not have.",
    .why = "Search engines pass over what they do not recognise.",
    .fix = "Give @context and @type, and spell each name as schema.org does, capitals included.",
    .source = source::structured_data,
    .fold = Fold::when_common,
    .on_page = [](const Page& page,
                  Notes& notes) { note_all(page.structured_data.invalid, notes); },
};

constexpr Rule structured_data_incomplete{
    .id = "structured-data-incomplete",
    .severity = Severity::warning,
    .title = "Structured data lacks a required property",
    .when =
        "An item such as a Product, Event or Recipe, or a part such as its Offer, lacks a property "
        "that Google requires. Subtypes count, and @id references are followed.",
    .why = "Without it the page cannot get a rich result, such as stars, a price or a date.",
    .fix = "Add the property, with a value that the page also shows.",
    .source = source::structured_data,
    .on_page = [](const Page& page,
                  Notes& notes) { note_all(page.structured_data.incomplete, notes); },
};

constexpr Rule structured_data_value_invalid{
    .id = "structured-data-value-invalid",
    .severity = Severity::warning,
    .title = "Structured data has a value of the wrong form",
    .when =
        "A price, currency, date, duration, count, rating, URL or enumeration has a form or range "
        "that its property does not allow.",
    .why = "Search engines drop the value, and with it often the rich result.",
    .fix = "Write it for machines: 4.99, EUR, 2024-05-31, https://schema.org/InStock.",
    .source = source::structured_data,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const StructuredData::Flaw& flaw : page.structured_data.wrong_values) {
                notes.add_for(flaw.cause, "{}", flaw.sentence);
            }
        },
};

constexpr Rule social_tags_missing{
    .id = "social-tags-missing",
    .title = "Tags for sharing are missing",
    .when = "An indexable page, as served, lacks og:title, og:image or twitter:card.",
    .why = "A shared link shows without a picture or a proper headline.",
    .fix = "Add og:title, og:image and twitter:card to the HTML as it is served.",
    .weight = small_harm,
    .fold = Fold::when_common,
    .is_one_per_url = true,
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
             &structured_data_value_invalid, &social_tags_missing}};
}

}  // namespace amble::audit
