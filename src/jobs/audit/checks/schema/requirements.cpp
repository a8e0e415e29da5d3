// The properties without which Google shows no rich result, from its guide to each feature.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_set>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/schema/structured_data.hpp"

namespace amble::audit {
namespace {

struct Requirement {
    /// It holds for subtypes too.
    std::string_view type;
    /// "a b|c.d" asks for a, and for either b or a c that has d.
    std::string_view properties;
};

/// For what a page is about. The first that fits a type holds.
constexpr auto of_subjects = std::to_array<Requirement>({
    {"ProductGroup", "name"},
    {"Product", "name offers|review|aggregateRating"},
    {"Recipe", "name image"},
    {"PublicationEvent", ""},
    {"CourseInstance", ""},
    {"Event", "name startDate location"},
    {"JobPosting",
     "title description datePosted hiringOrganization jobLocation|applicantLocationRequirements"},
    {"LocalBusiness", "name address"},
    {"ClaimReview", "claimReviewed reviewRating url"},
    {"Review", "author reviewRating itemReviewed"},
    {"AggregateRating", "itemReviewed"},
    {"VideoGame", ""},
    {"SoftwareApplication", "name offers aggregateRating|review"},
    {"Course", "name description"},
    {"Dataset", "name description"},
    {"Movie", "name image"},
    {"QAPage", "mainEntity"},
    {"ProfilePage", "mainEntity"},
    {"DiscussionForumPosting", "author datePublished text|articleBody|image|video|url"},
});

/// Wherever the item stands.
constexpr auto of_any = std::to_array<Requirement>({
    {"BreadcrumbList", "itemListElement"},
    {"AggregateRating", "ratingValue ratingCount|reviewCount"},
    {"VideoObject", "name thumbnailUrl uploadDate"},
});

/// For the value of a property of an `owner`. The first that fits holds.
struct NestedRequirement {
    std::string_view owner;
    std::string_view property;
    Requirement of_value;
};

constexpr auto of_values = std::to_array<NestedRequirement>({
    {"Product", "offers", {"AggregateOffer", "lowPrice priceCurrency"}},
    {"Product", "offers", {"Offer", "price|priceSpecification.price"}},
    {"ProductGroup", "hasVariant", {"Product", "offers"}},
    {"SoftwareApplication", "offers", {"AggregateOffer", "lowPrice|price"}},
    {"SoftwareApplication", "offers", {"Offer", "price"}},
    {"Thing", "review", {"Review", "author"}},
    {"Review", "reviewRating", {"Rating", "ratingValue|alternateName"}},
    {"Review", "author", {"Thing", "name"}},
    {"Event", "location", {"Place", "address"}},
    {"JobPosting", "jobLocation", {"Place", "address"}},
    {"QAPage", "mainEntity", {"Question", "name answerCount"}},
    {"Question", "acceptedAnswer", {"Answer", "text"}},
    {"ProfilePage", "mainEntity", {"Thing", "name|alternateName"}},
    {"BreadcrumbList", "itemListElement", {"ListItem", "position name|item.name"}},
});

bool has_path(const Item& item, std::string_view path) {
    const auto [first, second] = split_once(path, '.');
    return std::ranges::any_of(item.values(first), [second](const Item::Value& value) {
        return second.empty() || (value.item && !value.item->values(second).empty());
    });
}

void require(const Item& item, std::string_view properties, StructuredData& data) {
    if (item.is_mention() || item.is_partial) {
        return;
    }
    for (const std::string_view wanted : split(properties, " ")) {
        const std::vector<std::string_view> choices = split(wanted, "|");
        if (std::ranges::none_of(choices, [&](auto path) { return has_path(item, path); })) {
            data.incomplete.push_back(
                fmt::format("The {} has no {}.", item.label(), fmt::join(choices, " or ")));
        }
    }
}

void require_first(const Item& item, std::span<const Requirement> table, StructuredData& data) {
    const auto found = std::ranges::find_if(
        table, [&](const Requirement& each) { return !item.type_among(each.type).empty(); });
    if (found != table.end()) {
        require(item, found->properties, data);
    }
}

/// `judged` keeps an item that many others point to from being judged for each.
void require_of_values(const Item& owner,
                       std::set<std::pair<const Item*, std::string_view>>& judged,
                       StructuredData& data) {
    for (const NestedRequirement& rule : of_values) {
        for (const Item::Value& value : owner.values(rule.property)) {
            const bool fits = value.item && !owner.type_among(rule.owner).empty() &&
                              !value.item->type_among(rule.of_value.type).empty();
            if (fits && judged.emplace(value.item, rule.property).second) {
                require(*value.item, rule.of_value.properties, data);
            }
        }
    }
}

/// The last step of a trail is the page itself, and needs no address.
void require_crumb_addresses(const Item& list, StructuredData& data) {
    const std::span<const Item::Value> crumbs = list.values("itemListElement");
    for (std::size_t i = 0; i + 1 < crumbs.size(); ++i) {
        if (crumbs[i].item) {
            require(*crumbs[i].item, "item", data);
        }
    }
}

/// What stands by itself or is named as the main thing. Any other item is only mentioned, or
/// belongs to another, though a @graph may list it at the top.
std::unordered_set<const Item*> subjects_of(const Items& items) {
    std::unordered_set<const Item*> subjects;
    std::unordered_set<const Item*> parts;
    for (const Item& item : items.all()) {
        if (item.is_top) {
            subjects.insert(&item);
        }
        for (const auto& [name, values] : item.properties) {
            for (const Item::Value& value : values) {
                if (name == "mainEntity" && item.type_among("ProfilePage").empty()) {
                    subjects.insert(value.item);
                } else if (is_one_of(name, "review aggregateRating itemReviewed hasVariant")) {
                    parts.insert(value.item);
                }
            }
        }
    }
    std::erase_if(subjects, [&](const Item* item) { return parts.contains(item); });
    return subjects;
}

}  // namespace

void find_missing_properties(const Items& items, StructuredData& data) {
    const std::unordered_set<const Item*> subjects = subjects_of(items);
    std::set<std::pair<const Item*, std::string_view>> judged;
    for (const Item& item : items.all()) {
        if (subjects.contains(&item)) {
            require_first(item, of_subjects, data);
        }
        require_first(item, of_any, data);
        require_of_values(item, judged, data);
        if (!item.type_among("BreadcrumbList").empty()) {
            require_crumb_addresses(item, data);
        }
    }
}

}  // namespace amble::audit
