#include "formats/dom/tree/token_decoder.hpp"

#include <algorithm>
#include <cstring>

#include "formats/dom/limits.hpp"

namespace amble::dom::tree {
namespace {

/// Up to this many attributes, comparing each with each is quicker than a set.
constexpr std::size_t few_attributes = 24;

const char* find_byte(const char* from, const char* end, char byte) {
    const void* found =
        from < end ? std::memchr(from, byte, static_cast<std::size_t>(end - from)) : nullptr;
    return found != nullptr ? static_cast<const char*>(found) : end;
}

bool is_written_in_lower_case(std::string_view name) {
    static constexpr auto changes = [] {
        std::array<bool, 256> table{true};
        std::fill(table.begin() + 'A', table.begin() + 'Z' + 1, true);
        return table;
    }();
    bool any = false;
    for (const char c : name) {
        any |= changes[static_cast<unsigned char>(c)];
    }
    return !any;
}

}  // namespace

TokenDecoder::TokenDecoder(std::string_view source, Arena& arena)
    : end_(source.data() + source.size()),
      arena_(arena),
      ampersand_(find_byte(source.begin(), end_, '&')),
      carriage_return_(find_byte(source.begin(), end_, '\r')),
      null_(find_byte(source.begin(), end_, '\0')),
      plain_until_(std::min({ampersand_, carriage_return_, null_})) {
    has_null_ = null_ != end_;
}

std::string_view TokenDecoder::decoded_slowly(std::string_view part, html::TextKind kind) {
    if (part.empty()) {
        return part;
    }
    const auto advance = [&](const char*& next, char byte) {
        return next = next < part.data() ? find_byte(part.begin(), end_, byte) : next;
    };
    const char* control = std::min(advance(carriage_return_, '\r'), advance(null_, '\0'));
    plain_until_ = std::min(control, advance(ampersand_, '&'));
    const char* first_change = kind == html::TextKind::raw ? control : plain_until_;
    if (part.data() + part.size() <= first_change) {
        return part;
    }
    const std::string_view text = html::decode(part, kind, scratch_);
    return text.data() == part.data() ? part : arena_.keep(text);
}

std::string_view TokenDecoder::replace_nulls(std::string_view text, std::string_view replacement) {
    if (!text.contains('\0')) {
        return text;
    }
    scratch_.clear();
    for (const char& c : text) {
        scratch_ += c == '\0' ? replacement : std::string_view(&c, 1);
    }
    return arena_.keep(scratch_);
}

std::span<const Attribute> TokenDecoder::attributes(const html::Token& token) {
    if (token.attributes.empty()) {
        return {};
    }
    const std::size_t room = std::min(token.attributes.size(), most_attributes);
    auto* list = arena_.allocate<Attribute>(room);
    attributes_made_ += room;
    std::size_t count = 0;
    for (const html::Attribute& written : token.attributes.first(room)) {
        const std::string_view name = lowered(written.name);
        if (!is_repeat(name, {list, count})) {
            std::construct_at(list + count++, name,
                              decoded(written.value, html::TextKind::attribute));
        }
    }
    if (!attribute_names_.empty()) {
        attribute_names_.clear();
    }
    return {list, count};
}

inline bool TokenDecoder::is_repeat(std::string_view name, std::span<const Attribute> earlier) {
    for (const Attribute& each : earlier.first(std::min(earlier.size(), few_attributes))) {
        if (each.name.size() == name.size() && each.name.back() == name.back() &&
            each.name == name) {
            return true;
        }
    }
    return earlier.size() >= few_attributes && !attribute_names_.insert(name).second;
}

inline std::string_view TokenDecoder::lowered(std::string_view name) {
    return is_written_in_lower_case(name)
               ? name
               : arena_.keep(lowercase(html::decode(name, html::TextKind::raw, scratch_)));
}

std::pair<std::string_view, NameId> TokenDecoder::start_tag_name(const html::Token& token) {
    if (token.tag != Tag::other) {
        return {html::name_of(token.tag), std::to_underlying(token.tag)};
    }
    const auto next_id = static_cast<NameId>(html::tag_count + names_.size());
    return *names_.try_emplace(lowered(token.data), next_id).first;
}

NameId TokenDecoder::end_tag_name(const html::Token& token) const {
    if (token.tag != Tag::other) {
        return std::to_underlying(token.tag);
    }
    const auto found =
        is_written_in_lower_case(token.data) ? names_.find(token.data) : names_.find(token.name());
    return found == names_.end() ? 0 : found->second;
}

void MergedAttributes::add(std::span<const Attribute> attributes) {
    for (const Attribute& attribute : attributes) {
        if (list_.size() < most_attributes && names_.insert(attribute.name).second) {
            list_.push_back(attribute);
        }
    }
}

void MergedAttributes::give_to(LinkedNode& element, Arena& arena) const {
    auto* kept = arena.allocate<Attribute>(list_.size());
    std::uninitialized_copy(list_.begin(), list_.end(), kept);
    element.attributes = kept;
    element.attribute_count = static_cast<std::uint16_t>(list_.size());
}

}  // namespace amble::dom::tree
