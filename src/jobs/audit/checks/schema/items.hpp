#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace amble::audit {

/// A thing that a page describes, in any of the three syntaxes.
struct Item {
    /// Text, or another item.
    struct Value {
        std::string text;
        const Item* item = nullptr;
    };

    /// Terms of schema.org are bare. Those of other vocabularies have a colon.
    std::vector<std::string> types;
    std::map<std::string, std::vector<Value>, std::less<>> properties;
    /// Its `@id`, `itemid` or `resource`.
    std::string id;
    /// It stands by itself, and is not only the value of a property.
    bool is_top = false;
    /// It may have properties that were not read.
    bool is_partial = false;

    void add_type(std::string_view type);
    /// An empty text is no value, though its property's name is kept.
    void add(std::string_view property, const Value& value);

    std::span<const Value> values(std::string_view property) const;
    /// The first of its types that is `kind` or a subtype of it, or empty.
    std::string_view type_among(std::string_view kind) const;
    /// The name to call it by in a finding.
    std::string_view label() const;
    /// It only points to something that is described elsewhere.
    bool is_mention() const { return !id.empty() && properties.empty(); }
};

/// A page's items. Those with one id are one item, and none of them ever moves.
class Items {
public:
    /// The item with that id, which is added if need be. An empty id always gives a new one.
    Item& named(std::string_view id);
    const std::deque<Item>& all() const { return all_; }

private:
    std::deque<Item> all_;
    std::unordered_map<std::string, Item*> by_id_;
};

}  // namespace amble::audit
