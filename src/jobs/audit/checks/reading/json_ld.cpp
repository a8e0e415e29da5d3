#include "jobs/audit/checks/reading/json_ld.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/text.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

using Json = nlohmann::json;

/// A parsed block takes up to 50 times its size.
constexpr std::size_t largest_block = 2'000'000;
constexpr std::size_t most_faults = 200;

struct Requirement {
    std::string_view types;
    /// "a b|c" asks for a, and for b or c.
    std::string_view properties;
    /// Otherwise a nested item is taken for a mention of something described elsewhere.
    bool also_when_nested = false;
};

constexpr auto requirements = std::to_array<Requirement>({
    {"Article NewsArticle BlogPosting", "headline|name"},
    {"Product", "name offers|review|aggregateRating"},
    {"Recipe", "name image"},
    {"Event MusicEvent SportsEvent TheaterEvent BusinessEvent EducationEvent Festival",
     "name startDate location"},
    {"JobPosting",
     "title description datePosted hiringOrganization jobLocation|applicantLocationRequirements"},
    {"VideoObject", "name thumbnailUrl uploadDate"},
    {"LocalBusiness Restaurant Store Hotel Dentist", "name address"},
    {"Review", "author reviewRating itemReviewed"},
    {"SoftwareApplication MobileApplication WebApplication", "name offers aggregateRating|review"},
    {"Course Dataset", "name description"},
    {"FAQPage QAPage ProfilePage", "mainEntity"},
    {"BreadcrumbList", "itemListElement", true},
    {"Question", "name acceptedAnswer|suggestedAnswer|answerCount", true},
    {"AggregateRating", "ratingValue ratingCount|reviewCount", true},
});

bool is_known_term(std::string_view term) {
    static const std::unordered_set<std::string_view> terms = [] {
        const std::vector<std::string_view> lines = split(schema_org_terms(), "\n");
        return std::unordered_set<std::string_view>(lines.begin(), lines.end());
    }();
    // An action's "query-input" annotates the property "query".
    if (term.ends_with("-input") || term.ends_with("-output")) {
        term = term.substr(0, term.rfind('-'));
    }
    return terms.contains(term);
}

/// What follows "https://schema.org/" in `address`; nothing if it is another vocabulary's.
std::optional<std::string_view> schema_org_part(std::string_view address) {
    for (const std::string_view start : {"https://schema.org", "http://schema.org",
                                         "https://www.schema.org", "http://www.schema.org"}) {
        if (address == start || (address.starts_with(start) && address[start.size()] == '/')) {
            return address.substr(std::min(address.size(), start.size() + 1));
        }
    }
    return std::nullopt;
}

void add(std::vector<std::string>& faults, std::string fault) {
    if (faults.size() < most_faults) {
        faults.push_back(std::move(fault));
    }
}

void judge_type_name(std::string_view type, StructuredDataFaults& faults) {
    if (!type.contains(':') && (!is_known_term(type) || to_lower(type[0]) == type[0]) &&
        type != "3DModel") {
        add(faults.invalid, fmt::format("schema.org has no type {}.", in_quotes(type)));
    }
}

/// `Json::empty` is false for every string.
bool is_empty_text(const Json& value) {
    return value.is_string() && value.get_ref<const std::string&>().empty();
}

bool has_value(const Json& item, std::string_view property) {
    const auto found = item.find(property);
    return found != item.end() && !found->empty() && !is_empty_text(*found);
}

/// Visits every item of one block, without recursion.
class BlockReader {
public:
    explicit BlockReader(StructuredDataFaults& faults) : faults_(&faults) {}

    void read(const Json& block) {
        waiting_.push_back({.value = &block});
        while (!waiting_.empty()) {
            const Place place = waiting_.back();
            waiting_.pop_back();
            if (place.value->is_object()) {
                read_item(place);
            } else if (place.value->is_array()) {
                for (const Json& each : *place.value) {
                    waiting_.push_back({&each, place.vocabulary, place.is_top});
                }
            }
        }
    }

private:
    /// A context that defines terms of its own is `other`, and its terms are not judged.
    enum class Vocabulary { none, schema_org, other };

    struct Place {
        const Json* value = nullptr;
        Vocabulary vocabulary = Vocabulary::none;
        bool is_top = true;
    };

    void read_item(Place place) {
        const Json& item = *place.value;
        if (const auto context = item.find("@context"); context != item.end()) {
            const bool is_plain =
                context->is_string() && schema_org_part(context->get_ref<const std::string&>());
            place.vocabulary = is_plain ? Vocabulary::schema_org : Vocabulary::other;
        } else if (place.vocabulary == Vocabulary::none) {
            add(faults_->invalid, "A JSON-LD block has no @context.");
            place.vocabulary = Vocabulary::other;
        }
        // An item that has only an @id adds to one that is typed elsewhere.
        if (place.is_top && !has_value(item, "@type") && !item.contains("type") &&
            !item.contains("@graph") && !item.contains("@id")) {
            add(faults_->invalid, "A JSON-LD item has no @type.");
        }
        for (const auto& [key, value] : item.get_ref<const Json::object_t&>()) {
            if (place.vocabulary == Vocabulary::schema_org) {
                judge_member(place, key, value);
            }
            if (key != "@context") {
                waiting_.push_back({&value, place.vocabulary, key == "@graph"});
            }
        }
    }

    void judge_member(const Place& place, std::string_view key, const Json& value) {
        if (key == "@type") {
            // Iterating over a lone value gives that value.
            for (const Json& type : value) {
                if (type.is_string() && !is_empty_text(type)) {
                    const auto& name = type.get_ref<const std::string&>();
                    judge_type(place, schema_org_part(name).value_or(name));
                }
            }
        } else if (!key.starts_with('@') && !key.contains(':') && key != "id" && key != "type" &&
                   !is_known_term(key)) {
            add(faults_->invalid, fmt::format("schema.org has no property {}.", in_quotes(key)));
        }
    }

    void judge_type(const Place& place, std::string_view type) {
        judge_type_name(type, *faults_);
        const bool is_mention = place.value->contains("@id") && place.value->size() <= 2;
        for (const Requirement& requirement : requirements) {
            if (is_mention || !is_one_of(type, requirement.types) ||
                !(place.is_top || requirement.also_when_nested)) {
                continue;
            }
            for (const std::string_view wanted : split(requirement.properties, " ")) {
                const std::vector<std::string_view> choices = split(wanted, "|");
                if (std::ranges::none_of(choices, [&](std::string_view property) {
                        return has_value(*place.value, property);
                    })) {
                    add(faults_->incomplete,
                        fmt::format("The {} has no {}.", type, fmt::join(choices, " or ")));
                }
            }
        }
    }

    StructuredDataFaults* faults_;
    std::vector<Place> waiting_;
};

/// Templates made for XHTML wrap a script in a CDATA section or a comment.
std::string_view unwrapped(std::string_view text) {
    text = trim(text);
    const std::size_t marker = std::min(text.find("<![CDATA["), text.find("<!--"));
    if (marker > 4) {
        return text;
    }
    text.remove_prefix(std::min(text.size(), marker + (text[marker + 2] == '[' ? 9 : 4)));
    text = text.substr(0, std::min(text.rfind("]]>"), text.rfind("-->")));
    text.remove_prefix(std::min(text.size(), text.find_first_of("{[")));
    return text.substr(0, text.find_last_of("}]") + 1);
}

void read_block(std::string_view text, StructuredDataFaults& faults) {
    if (text.empty()) {
        add(faults.unparseable, "A JSON-LD block is empty.");
        return;
    }
    try {
        BlockReader(faults).read(Json::parse(text));
    } catch (const Json::parse_error& error) {
        const std::size_t end = std::min(text.size(), error.byte);
        const std::size_t start = end - std::min<std::size_t>(end, 40);
        add(faults.unparseable,
            fmt::format("A JSON-LD block stops being JSON at the end of {}.",
                        in_quotes(collapse_spaces(text.substr(start, end - start)))));
    } catch (const Json::out_of_range&) {
        add(faults.unparseable, "A JSON-LD block has a number too large to read.");
    }
}

}  // namespace

StructuredDataFaults read_structured_data(const Outline& outline) {
    StructuredDataFaults faults;
    for (const dom::Node script : outline.all("script")) {
        if (starts_with_ignoring_case(trim(script.value_of("type")), "application/ld+json") &&
            !script.has_attribute("src")) {
            if (const std::string text = script.text(); text.size() <= largest_block) {
                read_block(unwrapped(text), faults);
            }
        }
    }
    for (const dom::Node element : outline.elements()) {
        for (const std::string_view type : split(element.value_of("itemtype"), " \t\n")) {
            // "Person/Minister" is an old way to extend a type.
            const auto name = split_once(schema_org_part(type).value_or(""), '/').first;
            if (!name.empty()) {
                judge_type_name(name, faults);
            }
        }
    }
    return faults;
}

std::vector<Reservation> read_tdmrep(std::string_view json) {
    std::vector<Reservation> rules;
    const Json file = Json::parse(json.substr(0, largest_block), nullptr, false);
    if (!file.is_array()) {
        return rules;
    }
    for (const Json& rule : file) {
        const auto location = rule.find("location");
        const auto reservation = rule.find("tdm-reservation");
        if (location != rule.end() && location->is_string() && reservation != rule.end()) {
            rules.push_back({location->get<std::string>(), *reservation == 1});
        }
    }
    return rules;
}

}  // namespace amble::audit
