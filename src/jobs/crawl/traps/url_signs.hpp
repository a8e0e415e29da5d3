#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/store/key_map.hpp"
#include "formats/url/shape.hpp"
#include "formats/url/url.hpp"

// Heuristics for URLs that look machine-generated. None of them proves a trap by itself.
namespace amble::traps {

/// The segment that the path has too often, as in "/a/more/b/more/c/more/".
std::optional<std::string_view> repeated_segment(const Url& url);

/// Whether the URL goes deeper than its referrer, and ends in a long run of short segments with a
/// repeat among them, as relative links like "1/" and "2/" make: "/list/1/2/1/3/2/".
bool nests_short_segments(const Url& url, const Url& referrer);

/// Whether the URL extends its referrer's path by a part that also exists in a higher folder, as
/// "/shop/red/xl" does if "/shop/xl" is known. `is_known` takes absolute URLs.
bool extends_by_known_part(const Url& url, const Url& referrer,
                           const std::function<bool(std::string_view)>& is_known);

/// Whether the URL combines, in any order, parts that each exist alone in a folder that it shares
/// with its referrer: "/shop/red/xl" or "/shop/red+xl", given "/shop/red" and "/shop/xl".
bool combines_known_parts(const Url& url, const Url& referrer,
                          const std::function<bool(std::string_view)>& is_known);

/// The query parameters that each path has been requested with.
class SeenParameters {
public:
    void add(const Url& url);

    /// Whether the URL is only a new combination of parameters already seen on its path, as with
    /// faceted filters. A real page has at least one new value, such as its id.
    bool are_recombined_in(const Url& url) const;

private:
    /// By hash: 1 for each name and each name=value pair, and for each path its count of names.
    KeyMap<std::uint8_t> seen_;
};

/// Of the host and the path.
std::uint64_t hash_of_path(const Url& url);
/// Whether the query holds a page number or a language.
bool turns_page_or_language(const Url& url);

/// Whether the URLs have the same path and parameters, but for values that are numbers.
bool differs_only_in_numbers(const Url& url, const Url& other);

/// Whether the URLs differ in nothing but a page number.
bool is_other_page_of(const Url& url, const Url& other);

}  // namespace amble::traps
