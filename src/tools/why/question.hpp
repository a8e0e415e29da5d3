#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "formats/url/url.hpp"

namespace amble::why {

/// What a complaint names.
struct Subject {
    /// A host, which stands for its subdomains too, or an IP address.
    std::string host;
    /// Empty if it is about the whole host. Else the URLs that may be meant, as with either scheme.
    std::vector<Url> urls;

    static Result<Subject> parse(std::string_view text);
};

struct Question {
    Subject subject;
    /// The requests nearest to this are listed; without it, the latest.
    std::optional<Time> at;
    std::size_t most_listed = 10;
};

/// What `parse_when` reads, and a time as a server's log has it: "[31/Jan/2026:09:05:00 +0100]".
Result<Time> parse_moment(std::string_view text);

}  // namespace amble::why
