#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/store/key_map.hpp"
#include "formats/url/url.hpp"

// The ways in which a URL may look as if a program had made it up. None is proof by itself.
namespace amble::traps {

/// What URLs from one template share: "/shop/#/*" for "/shop/17/boots". A "#" stands for a segment
/// with a digit, a "*" for a name or for all that lies deep, and a final "?" for a query.
std::string shape_of(const Url& url);

/// The segment that the path has too often, as in "/a/more/b/more/c/more/".
std::optional<std::string_view> repeated_segment(const Url& url);

/// Whether the URL goes deeper than its referrer, and ends in a long run of short segments with a
/// repeat among them, as relative links like "1/" and "2/" make: "/list/1/2/1/3/2/".
bool nests_short_segments(const Url& url, const Url& referrer);

/// Whether the URL adds to its referrer's path what a folder higher up has too, as "/shop/red/xl"
/// does if there is a "/shop/xl". `is_known` is asked about whole URLs.
bool extends_by_known_part(const Url& url, const Url& referrer,
                           const std::function<bool(std::string_view)>& is_known);

/// Whether the URL strings together, in any order, parts that each stand alone in a folder that it
/// shares with its referrer: "/shop/red/xl" or "/shop/red+xl", given "/shop/red" and "/shop/xl".
bool combines_known_parts(const Url& url, const Url& referrer,
                          const std::function<bool(std::string_view)>& is_known);

/// The parameters that each path has been asked for with.
class SeenParameters {
public:
    void add(const Url& url);

    /// Whether the URL only combines anew parameters that its path has had, as filters do. An
    /// honest page brings a value of its own, such as its number.
    bool are_recombined_in(const Url& url) const;

private:
    /// Has each parameter, each name, and for each path the count of its names.
    KeyMap<std::uint8_t> seen_;
};

/// Whether the URLs have the same path and parameters, but for values that are numbers.
bool differs_only_in_numbers(const Url& url, const Url& other);

/// Whether the URLs differ in nothing but a page number.
bool is_other_page_of(const Url& url, const Url& other);

}  // namespace amble::traps
