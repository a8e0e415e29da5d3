#include "jobs/audit/checks/schema/structured_data.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/schema/vocabulary.hpp"

namespace amble::audit {
namespace {

void find_unknown_terms(const Item& item, StructuredData& data) {
    for (const std::string& type : item.types) {
        if (!type.contains(':') && (!is_known_term(type) || to_lower(type[0]) == type[0]) &&
            type != "3DModel") {
            data.invalid.push_back(fmt::format("schema.org has no type {}.", in_quotes(type)));
        }
    }
    for (const auto& [name, values] : item.properties) {
        if (!name.contains(':') && !is_known_term(name)) {
            data.invalid.push_back(fmt::format("schema.org has no property {}.", in_quotes(name)));
        }
    }
}

void find_images(const Item& item, StructuredData& data) {
    const bool is_image = !item.type_among("ImageObject").empty();
    for (const auto& [name, values] : item.properties) {
        if (is_one_of(name, "image logo thumbnailUrl") ||
            (is_image && is_one_of(name, "contentUrl url"))) {
            for (const Item::Value& value : values) {
                // Other text is a wrong value, and is reported as that.
                if (value.text.starts_with("http") || value.text.starts_with('/') ||
                    (value.text.contains('.') && !value.text.contains(' '))) {
                    data.images.push_back(value.text);
                }
            }
        }
    }
}

}  // namespace

StructuredData read_structured_data(const Outline& outline) {
    StructuredData data;
    Items items;
    read_json_ld(outline, items, data);
    read_marked_up_items(outline, items);
    for (const Item& item : items.all()) {
        find_unknown_terms(item, data);
        find_wrong_values(item, data);
        find_images(item, data);
    }
    find_missing_properties(items, data);
    return data;
}

}  // namespace amble::audit
