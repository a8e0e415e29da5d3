#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/loop/request.hpp"

namespace amble {

/// The request headers by which a reply says that it varies, and what they were for that reply
/// (RFC 9111 section 4.1).
class Variation {
public:
    /// Nothing unless it varies by a header that can differ between amble's requests.
    static std::optional<Variation> of(const Request& request, const ResponseHead& head);

    /// Whether `request` would get the same reply.
    bool suits(const Request& request) const { return selection_of(request) == selection_; }
    /// The same for requests that would get the same reply as each other.
    std::uint64_t selection_of(const Request& request) const;

private:
    std::vector<std::string> names_;
    std::uint64_t selection_ = 0;
};

}  // namespace amble
