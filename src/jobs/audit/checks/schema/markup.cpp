// Items that are written into the page's elements: microdata and RDFa.

#include <algorithm>

#include "base/text.hpp"
#include "jobs/audit/checks/schema/structured_data.hpp"
#include "jobs/audit/checks/schema/vocabulary.hpp"

namespace amble::audit {
namespace {

/// One element gives its value to no more properties than this.
constexpr std::size_t most_names = 10;

std::vector<std::string_view> names_in(std::string_view attribute) {
    std::vector<std::string_view> names = split(attribute, " \t\n\r");
    names.resize(std::min(names.size(), most_names));
    return names;
}

std::string property_text(const Outline& outline, dom::Node element) {
    for (const std::string_view name : {"content", "resource", "datetime", "href", "src"}) {
        if (const auto value = element.attribute(name)) {
            return std::string(*value);
        }
    }
    const bool has_value = element.is("data") || element.is("meter") || element.is("input");
    return has_value ? std::string(element.value_of("value")) : outline.written_text_of(element);
}

/// `owner` is null outside an item, and inside one of another vocabulary. Returns the same for what
/// is inside `element`.
Item* read_microdata(const Outline& outline, dom::Node element, Item* owner, Items& items) {
    const std::vector<std::string_view> names = names_in(element.value_of("itemprop"));
    Item* item = nullptr;
    if (element.has_attribute("itemscope")) {
        item = &items.named(element.value_of("itemid"));
        item->is_top = item->is_top || names.empty();
        item->is_partial = item->is_partial || element.has_attribute("itemref");
        for (const std::string_view type : names_in(element.value_of("itemtype"))) {
            // "Person/Minister" is an old way to extend a type.
            item->add_type(split_once(schema_org_part(type).value_or(""), '/').first);
        }
    }
    if (owner && !names.empty()) {
        const Item::Value value{item ? "" : property_text(outline, element), item};
        for (const std::string_view name : names) {
            owner->add(bare_term(name), value);
        }
    }
    if (!item) {
        return owner;
    }
    const bool is_ours = !item->types.empty() || (owner && !element.has_attribute("itemtype"));
    item->is_partial = item->is_partial || !is_ours;
    return is_ours ? item : nullptr;
}

struct RdfaContext {
    Item* subject = nullptr;
    /// A `rel` that waits for the items inside its element.
    std::string_view open_relation;
    /// Whether terms without a prefix are schema.org's.
    bool has_vocabulary = false;

    std::vector<std::string_view> terms_in(std::string_view attribute) const {
        std::vector<std::string_view> terms;
        for (const std::string_view name : names_in(attribute)) {
            if (name != bare_term(name) || (has_vocabulary && !name.contains(':'))) {
                terms.push_back(bare_term(name));
            }
        }
        return terms;
    }
};

RdfaContext read_rdfa(const Outline& outline, dom::Node element, RdfaContext context,
                      Items& items) {
    if (const auto vocabulary = element.attribute("vocab")) {
        context.has_vocabulary = schema_org_part(*vocabulary).has_value();
    }
    std::vector<std::string_view> names = context.terms_in(element.value_of("property"));
    // Most values of `rel` are HTML's own, such as "nofollow".
    const std::string_view relation = bare_term(trim(element.value_of("rel")));
    if (relation != trim(element.value_of("rel"))) {
        names.push_back(relation);
        if (!element.has_attribute("typeof") && !element.has_attribute("resource") &&
            !element.has_attribute("href")) {
            context.open_relation = relation;
            return context;
        }
    }
    Item::Value value;
    Item* const owner = context.subject;
    if (const auto types = element.attribute("typeof")) {
        Item& item = items.named(element.attribute("resource").value_or(element.value_of("href")));
        for (const std::string_view type : context.terms_in(*types)) {
            item.add_type(type);
        }
        if (names.empty() && !context.open_relation.empty()) {
            names.push_back(context.open_relation);
        }
        item.is_top = item.is_top || names.empty();
        value.item = &item;
        context = {&item, {}, context.has_vocabulary};
    } else if (owner && !names.empty()) {
        value.text = property_text(outline, element);
    }
    if (owner) {
        for (const std::string_view name : names) {
            owner->add(name, value);
        }
    }
    return context;
}

bool opens_an_item(dom::Node element) {
    return element.has_attribute("itemscope") || element.has_attribute("typeof");
}

}  // namespace

void read_marked_up_items(const Outline& outline, Items& items) {
    if (std::ranges::none_of(outline.elements(), opens_an_item)) {
        return;
    }
    struct Context {
        Item* microdata = nullptr;
        RdfaContext rdfa;
    };
    // By depth, for the ancestors of the element at hand.
    std::vector<Context> contexts;
    for (const dom::Node element : outline.elements()) {
        contexts.resize(element.depth());
        Context context = contexts.empty() ? Context() : contexts.back();
        if (!element.attributes().empty()) {
            context = {read_microdata(outline, element, context.microdata, items),
                       read_rdfa(outline, element, context.rdfa, items)};
        }
        contexts.push_back(context);
    }
}

}  // namespace amble::audit
