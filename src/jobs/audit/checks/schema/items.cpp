#include "jobs/audit/checks/schema/items.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "jobs/audit/checks/schema/vocabulary.hpp"

namespace amble::audit {

void Item::add_type(std::string_view type) {
    constexpr std::size_t most_types = 10;
    if (!type.empty() && types.size() < most_types && std::ranges::count(types, type) == 0) {
        types.emplace_back(type);
    }
}

void Item::add(std::string_view property, const Value& value) {
    std::vector<Value>& kept = properties[std::string(property)];
    if (value.item || !trim(value.text).empty()) {
        kept.push_back({std::string(trim(value.text)), value.item});
    }
}

std::span<const Item::Value> Item::values(std::string_view property) const {
    const auto found = properties.find(property);
    return found == properties.end() ? std::span<const Value>() : found->second;
}

std::string_view Item::type_among(std::string_view kind) const {
    const auto found =
        std::ranges::find_if(types, [kind](const auto& type) { return is_kind_of(type, kind); });
    return found == types.end() ? std::string_view() : *found;
}

std::string_view Item::label() const {
    const std::string_view known = type_among("Thing");
    return known.empty() ? "item" : known;
}

Item& Items::named(std::string_view id) {
    if (id.empty()) {
        return all_.emplace_back();
    }
    Item*& item = by_id_[std::string(id)];
    if (!item) {
        item = &all_.emplace_back(Item{.id = std::string(id)});
    }
    return *item;
}

}  // namespace amble::audit
