#pragma once

#include <string>
#include <string_view>

#include "base/haystack.hpp"
#include "formats/url/url.hpp"

// Path patterns, RFC 9309 sections 2.2.2 and 2.2.3.
//
// A pattern and a URL are compared in one canonical spelling. Unreserved characters are decoded. A
// delimiter differs from its escape ("/" is not "%2F"), except that ":", "/" and "@" delimit
// nothing in a query, as the table in 2.2.2 shows. Every other byte is escaped, so a "*" or a final
// "$" in a canonical pattern is always special.
namespace amble::robots {

std::string canonical_pattern(std::string_view value);

/// The literal prefix of a canonical pattern, which a matching URL must start with.
std::string_view literal_head(std::string_view pattern);

/// A URL's path and query, prepared for matching against many patterns. Not thread-safe.
class Target {
public:
    explicit Target(const Url& url);

    std::string_view text() const { return text_.text(); }

    /// Never backtracks. The total cost is about linear in the patterns' length plus the URL's.
    bool matches(std::string_view pattern) const;

private:
    Haystack text_;
    /// Used for patterns that contain a query. Empty if there is nothing to decode.
    Haystack with_decoded_query_;
};

}  // namespace amble::robots
