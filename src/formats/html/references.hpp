#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/html/encoding.hpp"
#include "formats/url/url.hpp"

namespace amble::html {

/// Resolves references as a document does.
class Resolver {
public:
    /// `url` and `encoding` are the document's, and must outlive this object.
    Resolver(const Url& url, const Encoding& encoding) : base_(&url), encoding_(&encoding) {}
    Resolver(const Resolver&) = delete;
    Resolver& operator=(const Resolver&) = delete;

    /// Takes the decoded `href` of a `base` element.
    void set_base(std::string_view href);

    /// `reference` is decoded and has no fragment. Nothing if it is invalid or has another scheme.
    std::optional<Url> resolve(std::string_view reference);
    /// Whether it has refused a reference because the document's came to too many bytes.
    bool is_spent() const;

private:
    /// Null if the base has another scheme, so that only absolute URLs can be ours.
    const Url* base_;
    std::optional<Url> declared_base_;
    const Encoding* encoding_;
    std::size_t bytes_spent_ = 0;
};

/// Numbers the different spellings of a document's references, from 0. Pages repeat them often, and
/// each can then be resolved once, after the whole document has had its say on the base.
class Spellings {
public:
    /// The number of decoded `reference`, whose fragment does not count.
    std::uint32_t add(std::string_view reference);
    /// The same for an attribute's value as it is written.
    std::uint32_t add_attribute(std::string_view value);

    std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
    std::string_view operator[](std::uint32_t number) const {
        return {text_.data() + entries_[number].start, entries_[number].size};
    }

private:
    struct Entry {
        std::size_t start = 0;
        std::size_t size = 0;
        std::uint64_t hash = 0;
    };

    std::uint32_t add_up_to(std::string_view reference, std::size_t fragment);
    std::uint32_t* find_slot(std::string_view spelling, std::uint64_t hash);
    void grow();

    /// All the spellings, end to end.
    std::string text_;
    std::vector<Entry> entries_;
    /// An open-addressed table of numbers plus one.
    std::vector<std::uint32_t> slots_;
    std::string scratch_;
};

}  // namespace amble::html
