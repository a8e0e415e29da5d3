#pragma once

#include <string_view>

namespace amble::robots {

/// A page's robots directives for one crawler. They accumulate: no source can clear one.
struct Directives {
    bool nofollow = false;
    bool noindex = false;
    bool noarchive = false;
    bool noai = false;
    bool noimageai = false;

    /// One X-Robots-Tag header. A bot's name, as in "otherbot: noindex, nofollow", applies until
    /// the next name or the end of the value, so pass repeated headers one by one.
    void add_header(std::string_view value, std::string_view token);
    /// One meta tag, which counts if its name is "robots" or `token`.
    void add_meta(std::string_view name, std::string_view content, std::string_view token);

    bool operator==(const Directives&) const = default;
};

/// Whether a link's `rel` attribute has the word "nofollow".
bool rel_is_nofollow(std::string_view rel);

}  // namespace amble::robots
