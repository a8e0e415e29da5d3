#include "formats/dom/screen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "formats/dom/limits.hpp"
#include "formats/dom/open_elements.hpp"
#include "formats/html/token_stream.hpp"

namespace amble::dom {
namespace {

/// Of one name. Every later paragraph gets a copy of each, so a pile of them costs its square.
constexpr std::ptrdiff_t most_unclosed_formatting = 8;

// Work is counted in the steps of gumbo's search for one character's formatting element.
constexpr std::uint64_t work_for_tag_and_level = 10;
constexpr std::uint64_t work_for_attribute_pair = 5;
constexpr std::uint64_t work_allowed = 2'000'000'000;
constexpr std::uint64_t work_allowed_for_byte = 100;

class Screen {
public:
    explicit Screen(std::string_view source)
        : source_(source), open_([this](std::string_view tag, Layout) {
              if (is_scope(tag)) {
                  unclosed_.pop_back();
              }
          }) {}

    Result<std::string> run() && {
        html::TokenStream tokens(source_);
        while (const html::Token* token = tokens.next()) {
            if (attributes_of_element(*token) > most_attributes) {
                return refusal(fmt::format("has a tag with more than {} attributes",
                                           format_count(most_attributes)));
            }
            work_ += work_for(*token);
            if (token->kind == html::TokenKind::start_tag) {
                on_start_tag(*token, tokens.element_namespace() != html::Namespace::html);
            } else if (token->kind == html::TokenKind::end_tag) {
                on_end_tag(token->name());
            }
            if (open_.depth() > deepest_nesting) {
                return nested_too_deeply();
            }
            if (work_ > work_allowed + (work_allowed_for_byte * source_.size())) {
                return refusal("has too much that is deeply nested, or too many attributes");
            }
        }
        copy_up_to(source_.size());
        return std::move(screened_);
    }

private:
    /// A second `html` or `body` tag adds its attributes to those of the first.
    std::size_t attributes_of_element(const html::Token& token) {
        if (token.kind != html::TokenKind::start_tag ||
            (token.tag != html::Tag::html && token.tag != html::Tag::body)) {
            return token.attributes.size();
        }
        StringSet& names = token.tag == html::Tag::html ? of_html_ : of_body_;
        for (const html::Attribute& attribute : token.attributes) {
            names.insert(lowercase(attribute.name));
        }
        return std::max(names.size(), token.attributes.size());
    }

    std::uint64_t work_for(const html::Token& token) const {
        if (token.kind == html::TokenKind::text) {
            return unclosed_.back().empty() ? 0 : token.source.size() * open_.depth();
        }
        const std::uint64_t attributes = token.attributes.size();
        return (work_for_tag_and_level * open_.depth()) +
               (work_for_attribute_pair * attributes * attributes);
    }

    void on_start_tag(const html::Token& token, bool is_foreign) {
        const std::string tag = token.name();
        if (!is_foreign && is_formatting(tag)) {
            note_formatting(tag, token.offset);
        }
        if (is_foreign || open_.make_way_for(tag)) {
            if (is_scope(tag)) {
                unclosed_.emplace_back();
            }
            open_.open(tag, Layout::flow, is_foreign && token.self_closing);
        }
        blank_repeated_attributes(token);
    }

    void note_formatting(const std::string& tag, std::size_t offset) {
        const std::ptrdiff_t count = std::ranges::count(unclosed_.back(), tag);
        if (tag == "a" && count > 0) {
            return;  // A link ends the one before it.
        }
        if (count == most_unclosed_formatting) {
            copy_up_to(offset);
            screened_ += fmt::format("</{}>", tag);
            on_end_tag(tag);
        }
        unclosed_.back().push_back(tag);
    }

    void on_end_tag(std::string_view tag) {
        std::vector<std::string>& tags = unclosed_.back();
        if (const auto found = std::ranges::find(tags, tag); found != tags.end()) {
            tags.erase(found);
        }
        open_.close(tag);
    }

    /// With its errors off, gumbo takes a repeated attribute that has no value for the start of the
    /// next one's name.
    void blank_repeated_attributes(const html::Token& token) {
        for (std::size_t i = 1; i < token.attributes.size(); ++i) {
            const std::string_view name = token.attributes[i].name;
            const auto end = static_cast<std::size_t>(name.data() - source_.data()) + name.size();
            const auto is_namesake = [&](const html::Attribute& earlier) {
                return equals_ignoring_case(earlier.name, name);
            };
            if (!trim(source_.substr(end)).starts_with('=') &&
                std::ranges::any_of(token.attributes.first(i), is_namesake)) {
                copy_up_to(end - name.size());
                screened_ += ' ';
                copied_ = end;
            }
        }
    }

    void copy_up_to(std::size_t offset) {
        screened_ += source_.substr(copied_, offset - copied_);
        copied_ = offset;
    }

    std::string_view source_;
    std::string screened_;
    std::size_t copied_ = 0;
    std::uint64_t work_ = 0;
    StringSet of_html_;
    StringSet of_body_;
    /// The formatting tags that await their end tags: the page's, then each open scope's.
    std::vector<std::vector<std::string>> unclosed_{1};
    OpenElements open_;
};

/// gumbo lets the number of a character reference overflow, and then writes any byte for it. Such a
/// number becomes the largest that fits, which is no character either. Scripts are not spared.
std::string with_references_in_range(std::string page) {
    constexpr std::int32_t largest = std::numeric_limits<std::int32_t>::max();
    std::string mended;
    std::size_t copied = 0;
    for (std::size_t at = 0; (at = page.find("&#", at)) != std::string::npos;) {
        at += 2;
        const bool is_hex = page[at] == 'x' || page[at] == 'X';
        const char* digits = page.data() + at + (is_hex ? 1 : 0);
        std::int32_t number = 0;
        const auto [end, error] =
            std::from_chars(digits, page.data() + page.size(), number, is_hex ? 16 : 10);
        if (error == std::errc::result_out_of_range && *digits != '-') {
            mended.append(page, copied, at - copied);
            mended += is_hex ? fmt::format("x{:x}", largest) : std::to_string(largest);
            at = copied = static_cast<std::size_t>(end - page.data());
        }
    }
    return copied == 0 ? std::move(page) : std::move(mended.append(page, copied));
}

}  // namespace

Result<std::string> screen(std::string_view utf8) {
    if (size_of(utf8) > largest_document) {
        return refusal(fmt::format("is larger than {}", format_bytes(largest_document)));
    }
    Result<std::string> screened = Screen(utf8).run();
    return screened ? with_references_in_range(std::move(*screened)) : std::move(screened);
}

}  // namespace amble::dom
