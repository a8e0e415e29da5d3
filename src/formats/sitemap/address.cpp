#include "formats/sitemap/address.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/sitemap/reader.hpp"
#include "formats/url/domain.hpp"

namespace amble::sitemap {
namespace {

constexpr auto invisible = std::to_array<std::string_view>({"\u00a0", "\u200b", utf8_bom});

std::optional<Url> read_relative(std::string_view text, const Url& base) {
    const std::string first_segment = lowercase(split_once(text, '/').first);
    if (first_segment.starts_with("www.") || are_www_twins(first_segment, base.authority())) {
        return base.resolve("//" + std::string(text));
    }
    const bool looks_like_a_path =
        text.starts_with('/') || (text.find_first_of("./?") != std::string_view::npos &&
                                  std::ranges::none_of(text, is_space));
    return looks_like_a_path ? base.resolve(text) : std::nullopt;
}

}  // namespace

std::string_view trim_invisible(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view mark : invisible) {
            text.remove_prefix(text.starts_with(mark) ? mark.size() : 0);
            text.remove_suffix(text.ends_with(mark) ? mark.size() : 0);
        }
        text = trim(text);
    }
    return text;
}

std::optional<Url> read_address(std::string_view text, const std::optional<Url>& base) {
    if (size_of(text) > longest_value) {
        return std::nullopt;
    }
    std::optional<Url> url = Url::parse(text);
    if (!url && base) {
        url = read_relative(text, *base);
    }
    return url;
}

}  // namespace amble::sitemap
