#include "engine/loop/stored_copy.hpp"

namespace amble {
namespace {

void take_validator(std::string& validator, const ResponseHead& head, std::string_view name) {
    if (const auto value = head.find(name); value && is_safe_header_value(*value)) {
        validator = *value;
    }
}

/// Servers weaken a tag when they compress, and not on a 304.
std::string_view opaque_tag(std::string_view etag) {
    return etag.substr(etag.starts_with("W/") ? 2 : 0);
}

}  // namespace

StoredCopy StoredCopy::of(const Url& url, const Reply& reply) {
    StoredCopy copy{.url = url.href(),
                    .fetched_at = reply.started_at,
                    .payload_digest = reply.payload_digest,
                    .truncated = reply.is_truncated(),
                    .place = reply.place.value()};
    copy.freshen(reply.http.head);
    return copy;
}

void StoredCopy::make_conditional(Request& request) const {
    if (request.url.href() != url) {
        return;
    }
    if (!etag.empty()) {
        request.headers.push_back({"If-None-Match", etag});
    }
    if (!last_modified.empty()) {
        request.headers.push_back({"If-Modified-Since", last_modified});
    }
    request.stored = {url, fetched_at, payload_digest};
}

void StoredCopy::freshen(const ResponseHead& not_modified) {
    // Another tag names another body. To take it for ours would hide that change for good.
    const std::string_view theirs = not_modified.find("ETag").value_or(etag);
    if (!etag.empty() && opaque_tag(theirs) != opaque_tag(etag)) {
        return;
    }
    take_validator(etag, not_modified, "ETag");
    take_validator(last_modified, not_modified, "Last-Modified");
}

}  // namespace amble
