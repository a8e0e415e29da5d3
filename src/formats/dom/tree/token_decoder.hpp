#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/dom/tree/arena.hpp"
#include "formats/dom/tree/linked_tree.hpp"
#include "formats/html/token.hpp"

namespace amble::dom::tree {

/// Turns the tokens of one page into the strings of its tree. A string stays a view of the source
/// unless decoding changes it. Tokens must come in the order of the source.
class TokenDecoder {
public:
    TokenDecoder(std::string_view source, Arena& arena);

    bool source_has_null() const { return has_null_; }
    std::size_t attributes_made() const { return attributes_made_; }

    std::string_view text(const html::Token& token) { return decoded(token.data, token.text_kind); }
    /// `text` with each NUL replaced.
    std::string_view replace_nulls(std::string_view text, std::string_view replacement);
    /// Without repeats, and at most `most_attributes`.
    std::span<const Attribute> attributes(const html::Token& token);

    /// A start tag's name, in lower case and as a number.
    std::pair<std::string_view, NameId> start_tag_name(const html::Token& token);
    /// 0 if no start tag had that name.
    NameId end_tag_name(const html::Token& token) const;

private:
    std::string_view decoded(std::string_view part, html::TextKind kind) {
        return part.data() + part.size() <= plain_until_ ? part : decoded_slowly(part, kind);
    }
    std::string_view decoded_slowly(std::string_view part, html::TextKind kind);
    std::string_view lowered(std::string_view name);
    bool is_repeat(std::string_view name, std::span<const Attribute> earlier);

    const char* end_;
    Arena& arena_;
    bool has_null_ = false;
    std::size_t attributes_made_ = 0;
    /// The next of each byte that decoding can change, and the first of those. Most strings end
    /// before it, and so need no search of their own.
    const char* ampersand_;
    const char* carriage_return_;
    const char* null_;
    const char* plain_until_;
    std::string scratch_;
    /// Ordered, since a page could choose names that collide in a hash table.
    std::map<std::string_view, NameId, std::less<>> names_;
    std::set<std::string_view> attribute_names_;
};

/// The attributes of `html` or `body`, to which each repeat of the start tag may add.
class MergedAttributes {
public:
    void add(std::span<const Attribute> attributes);
    void give_to(LinkedNode& element, Arena& arena) const;

private:
    std::vector<Attribute> list_;
    std::set<std::string_view> names_;
};

}  // namespace amble::dom::tree
