#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "jobs/audit/checks/schema/structured_data.hpp"
#include "jobs/audit/checks/schema/vocabulary.hpp"

namespace amble::audit {
namespace {

using Json = nlohmann::json;

/// A parsed block takes up to 50 times its size.
constexpr std::size_t largest_block = 2'000'000;

std::string_view string_in(const Json& value) {
    return value.is_string() ? value.get_ref<const std::string&>() : std::string_view();
}

/// schema.org's context lets "id" and "type" stand for "@id" and "@type".
const Json* keyword_of(const Json& object, std::string_view keyword) {
    for (const std::string_view key : {keyword, keyword.substr(1)}) {
        if (const auto found = object.find(key); found != object.end()) {
            return &*found;
        }
    }
    return nullptr;
}

/// Turns one block into items, without recursion.
class BlockReader {
public:
    BlockReader(Items& items, StructuredData& data) : items_(&items), data_(&data) {}

    void read(const Json& block) {
        waiting_.push_back({.value = &block});
        for (; !waiting_.empty(); waiting_.pop_front()) {
            read_value(waiting_.front());
        }
    }

private:
    /// A context that defines terms of its own is `other`, and its items are not read.
    enum class Vocabulary { none, schema_org, other };

    struct Slot {
        const Json* value = nullptr;
        Vocabulary vocabulary = Vocabulary::none;
        /// Null at the top.
        Item* owner = nullptr;
        std::string_view property;
    };

    void wait_for(Slot slot, const Json& value) {
        slot.value = &value;
        waiting_.push_back(slot);
    }

    void read_value(const Slot& slot) {
        const Json& value = *slot.value;
        if (value.is_array()) {
            for (const Json& each : value) {
                wait_for(slot, each);
            }
        } else if (value.is_object()) {
            read_object(slot);
        } else if (slot.owner && !value.is_null()) {
            slot.owner->add(slot.property,
                            {value.is_string() ? std::string(string_in(value)) : value.dump()});
        }
    }

    static Vocabulary vocabulary_of(const Json& context) {
        const Json& only = context.is_array() && context.size() == 1 ? context.front() : context;
        const bool has_only_vocab = only.is_object() && only.size() == 1 && only.contains("@vocab");
        return schema_org_part(string_in(has_only_vocab ? only.front() : only))
                   ? Vocabulary::schema_org
                   : Vocabulary::other;
    }

    void read_object(Slot slot) {
        const Json& object = *slot.value;
        if (const auto context = object.find("@context"); context != object.end()) {
            slot.vocabulary = vocabulary_of(*context);
        } else if (slot.vocabulary == Vocabulary::none) {
            data_->invalid.emplace_back("A JSON-LD block has no @context.");
        }
        for (const std::string_view wrapper : {"@value", "@list", "@set"}) {
            if (const auto inner = object.find(wrapper); inner != object.end()) {
                wait_for(slot, *inner);
                return;
            }
        }
        if (slot.vocabulary == Vocabulary::schema_org) {
            read_item(slot);
        } else if (slot.owner) {
            slot.owner->add(slot.property, {.item = &items_->named("_:foreign")});
        }
    }

    void read_item(const Slot& slot) {
        const Json& object = *slot.value;
        const Json* id = keyword_of(object, "@id");
        Item& item = items_->named(id ? string_in(*id) : "");
        if (const Json* types = keyword_of(object, "@type")) {
            // Iterating over a lone value gives that value.
            for (const Json& type : *types) {
                item.add_type(bare_term(string_in(type)));
            }
        }
        if (slot.owner) {
            slot.owner->add(slot.property, {.item = &item});
        } else if (item.types.empty() && !id && !object.contains("@graph")) {
            // An item that has only an @id adds to one that is typed elsewhere.
            data_->invalid.emplace_back("A JSON-LD item has no @type.");
        }
        item.is_top = item.is_top || !slot.owner;
        for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
            if (key == "@graph") {
                waiting_.push_back({&value, slot.vocabulary});
            } else if (!key.starts_with('@') && key != "id" && key != "type") {
                waiting_.push_back({&value, slot.vocabulary, &item, bare_term(key)});
            }
        }
    }

    Items* items_;
    StructuredData* data_;
    std::deque<Slot> waiting_;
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

void read_block(std::string_view text, Items& items, StructuredData& data) {
    if (text.empty()) {
        data.unparseable.emplace_back("A JSON-LD block is empty.");
        return;
    }
    try {
        BlockReader(items, data).read(Json::parse(text));
    } catch (const Json::parse_error& error) {
        const std::size_t end = std::min(text.size(), error.byte);
        const std::size_t start = end - std::min<std::size_t>(end, 40);
        data.unparseable.emplace_back(
            fmt::format("A JSON-LD block stops being JSON at the end of {}.",
                        in_quotes(collapse_spaces(text.substr(start, end - start)))));
    } catch (const Json::out_of_range&) {
        data.unparseable.emplace_back("A JSON-LD block has a number too large to read.");
    }
}

}  // namespace

void read_json_ld(const Outline& outline, Items& items, StructuredData& data) {
    for (const dom::Node script : outline.all("script")) {
        if (starts_with_ignoring_case(trim(script.value_of("type")), "application/ld+json") &&
            !script.has_attribute("src")) {
            if (const std::string text = script.text(); text.size() <= largest_block) {
                read_block(unwrapped(text), items, data);
            }
        }
    }
}

}  // namespace amble::audit
