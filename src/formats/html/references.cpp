#include "formats/html/references.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/html/convert.hpp"
#include "formats/html/entities.hpp"
#include "formats/url/scheme.hpp"

namespace amble::html {
namespace {

/// Every short reference to a long base makes a long URL, so a small page could fill the memory.
constexpr Bytes most_resolved = megabytes(32);

/// A page can be built so that its spellings collide. Past this many tries a spelling is listed
/// again, which costs only a second parse. By chance that takes billions of references.
constexpr std::size_t most_probes = 48;

/// `reference` as the URL parser should get it. Only a query depends on the page's encoding.
std::string spell_for_parser(std::string_view reference, const Encoding& encoding) {
    const std::string text = to_valid_utf8(reference);
    const std::size_t query = std::min(text.find('?'), text.size());
    return text.substr(0, query) + encode_query(std::string_view(text).substr(query), encoding);
}

}  // namespace

void Resolver::set_base(std::string_view href) {
    declared_base_ = resolve(split_once(href, '#').first);
    if (declared_base_) {
        base_ = &*declared_base_;
        return;
    }
    // Browsers ignore a base that is invalid, or that could carry a script.
    const std::string scheme = scheme_of(trim(href));
    if (!scheme.empty() && scheme != "http" && scheme != "https" && scheme != "data" &&
        scheme != "javascript") {
        base_ = nullptr;
    }
}

std::optional<Url> Resolver::resolve(std::string_view reference) {
    bytes_spent_ += reference.size() + (base_ != nullptr ? base_->href().size() : 0);
    if (is_spent()) {
        return std::nullopt;
    }
    std::string respelled;
    if (!is_ascii(reference)) {
        respelled = spell_for_parser(reference, *encoding_);
        reference = respelled;
    }
    return base_ != nullptr ? base_->resolve(reference) : Url::parse(reference);
}

bool Resolver::is_spent() const {
    return Bytes{bytes_spent_} > most_resolved;
}

std::uint32_t Spellings::add(std::string_view reference) {
    return add_up_to(reference, std::min(reference.find('#'), reference.size()));
}

std::uint32_t Spellings::add_attribute(std::string_view value) {
    // The URL parser drops a CR as it would the LF that decoding makes of it.
    const auto* const stop =
        std::ranges::find_if(value, [](char c) { return c == '#' || c == '&' || c == '\0'; });
    if (stop == value.end() || *stop == '#') {
        return add_up_to(value, static_cast<std::size_t>(stop - value.begin()));
    }
    return add(decode(value, TextKind::attribute, scratch_));
}

std::uint32_t Spellings::add_up_to(std::string_view reference, std::size_t fragment) {
    // Without its "#", "a #b" would lose its space to the URL parser's trimming.
    const bool keeps_sign =
        fragment > 0 && static_cast<unsigned char>(reference[fragment - 1]) <= ' ';
    const std::string_view spelling = reference.substr(0, keeps_sign ? fragment + 1 : fragment);
    if (entries_.size() * 2 >= slots_.size()) {
        grow();
    }
    const std::uint64_t hash = hash64(spelling);
    std::uint32_t* slot = find_slot(spelling, hash);
    if (slot != nullptr && *slot != 0) {
        return *slot - 1;
    }
    entries_.push_back({text_.size(), spelling.size(), hash});
    text_ += spelling;
    if (slot != nullptr) {
        *slot = size();
    }
    return size() - 1;
}

/// The slot that holds `spelling`, or the empty one where it belongs. Null if neither is near.
std::uint32_t* Spellings::find_slot(std::string_view spelling, std::uint64_t hash) {
    std::uint64_t at = hash;
    for (std::size_t probe = 0; probe < most_probes; at += ++probe) {
        std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
        if (slot == 0 || (entries_[slot - 1].hash == hash && (*this)[slot - 1] == spelling)) {
            return &slot;
        }
    }
    return nullptr;
}

void Spellings::grow() {
    constexpr std::size_t first_size = 64;
    constexpr std::size_t usual_length = 24;
    slots_.assign(std::max(first_size, slots_.size() * 4), 0);
    entries_.reserve(slots_.size() / 2);
    text_.reserve(entries_.capacity() * usual_length);
    for (std::uint32_t number = 0; number < size(); ++number) {
        if (std::uint32_t* slot = find_slot((*this)[number], entries_[number].hash)) {
            *slot = number + 1;
        }
    }
}

}  // namespace amble::html
