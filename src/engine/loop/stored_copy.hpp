#pragma once

#include <string>

#include "engine/loop/reply.hpp"

namespace amble {

/// A response in the archives, and what it takes to ask the site whether it still holds.
struct StoredCopy {
    std::string url;
    /// Byte for byte as they came, or empty.
    std::string etag;
    std::string last_modified;
    Time fetched_at;
    std::string payload_digest;
    bool truncated = false;
    ArchivePlace place;

    /// `reply` must have been archived.
    static StoredCopy of(const Url& url, const Reply& reply);

    /// Does nothing to a request for another URL.
    void make_conditional(Request& request) const;
    /// A 304 may bring new validators (RFC 9111 section 4.3.4).
    void freshen(const ResponseHead& not_modified);
};

}  // namespace amble
