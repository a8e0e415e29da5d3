#include "engine/stored_copy.hpp"

namespace amble {
namespace {

void take_validator(std::string& validator, const ResponseHead& head, std::string_view name) {
    if (const auto value = head.find(name); value && is_safe_header_value(*value)) {
        validator = *value;
    }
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
    take_validator(etag, not_modified, "ETag");
    take_validator(last_modified, not_modified, "Last-Modified");
}

}  // namespace amble
