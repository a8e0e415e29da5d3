#include "formats/markdown/attributes.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::markdown {
namespace {

/// Also of the base, which every relative address repeats.
constexpr std::size_t longest_address = 4000;

std::string web_address(std::string_view reference, const std::optional<Url>& base) {
    if (reference.size() > longest_address) {
        return {};
    }
    const bool has_base = base && base->href().size() <= longest_address;
    const std::optional<Url> url = has_base ? base->resolve(reference) : Url::parse(reference);
    return url ? url->href() : std::string();
}

std::string_view language_among(std::string_view classes) {
    const std::vector<std::string_view> names = split(classes.substr(0, 300), " ;");
    for (std::size_t i = 0; i < names.size(); ++i) {
        for (const std::string_view prefix :
             {"language-", "lang-", "mw-highlight-lang-", "highlight-source-", "highlight-"}) {
            if (names[i].starts_with(prefix)) {
                return names[i].substr(prefix.size());
            }
        }
        if ((names[i] == "brush:" || names[i] == "sourceCode") && i + 1 < names.size()) {
            return names[i + 1];
        }
    }
    return {};
}

std::string_view language_on(dom::Node element) {
    for (const std::string_view name : {"data-lang", "data-language"}) {
        if (const std::string_view language = element.value_of(name); !language.empty()) {
            return language;
        }
    }
    return language_among(element.value_of("class"));
}

}  // namespace

std::string address_of_link(dom::Node link, const std::optional<Url>& base) {
    const std::string_view href = trim(link.value_of("href"));
    if (href.empty() || href == "#" || href.size() > longest_address) {
        return {};
    }
    if (starts_with_ignoring_case(href, "mailto:") || starts_with_ignoring_case(href, "tel:")) {
        return std::string(href);
    }
    const std::string address = web_address(href, base);
    const std::size_t fragment = std::min(href.find('#'), href.size());
    return address.empty() ? address : address + std::string(href.substr(fragment));
}

std::string address_of_image(dom::Node image, const std::optional<Url>& base) {
    if (number_in(image, "width", 2).value_or(2) < 2 ||
        number_in(image, "height", 2).value_or(2) < 2) {
        return {};
    }
    for (const std::string_view name :
         {"data-src", "data-lazy-src", "data-original", "src", "srcset"}) {
        std::string_view reference = trim(image.value_of(name));
        reference = name == "srcset" ? split_once(reference, ' ').first : reference;
        if (std::string address = reference.empty() ? "" : web_address(reference, base);
            !address.empty()) {
            return address;
        }
    }
    return {};
}

std::string language_of_code(dom::Node listing) {
    constexpr std::size_t longest_name = 30;
    constexpr int levels = 3;
    static const dom::WordSet no_language("default none plain plaintext text");
    const dom::Node inner = listing.first_child();
    std::string_view name = inner && inner.is("code") ? language_on(inner) : "";
    for (int level = 0; level < levels && name.empty() && listing.depth() > 1; ++level) {
        name = language_on(listing);
        listing = listing.parent();
    }
    const auto fits = [](char c) { return is_alnum(c) || std::string_view("+#-_.").contains(c); };
    return name.size() <= longest_name && std::ranges::all_of(name, fits) && !no_language.has(name)
               ? lowercase(name)
               : std::string();
}

std::optional<std::size_t> number_in(dom::Node element, std::string_view attribute,
                                     std::size_t most) {
    const std::string_view digits = trim(element.value_of(attribute));
    std::size_t number = 0;
    if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc()) {
        return std::nullopt;
    }
    return std::min(number, most);
}

}  // namespace amble::markdown
