#include "engine/page/download.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/hash.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "formats/html/media_type.hpp"

namespace amble {
namespace {

using namespace std::string_view_literals;

constexpr Bytes largest_download_read = megabytes(1);

/// In a 304 these describe that reply, not the page.
constexpr std::array body_headers = {"content-length"sv, "content-type"sv, "content-encoding"sv,
                                     "transfer-encoding"sv};

/// A 304 cannot say that a header is gone, so a page with one of these is always fetched in full.
constexpr std::array decisive_headers = {"x-robots-tag"sv, "link"sv, "refresh"sv};

bool describes_body(std::string_view name) {
    return std::ranges::find(body_headers, lowercase(name)) != body_headers.end();
}

/// As RFC 9111 section 3.2 has it.
ResponseHead updated(const ResponseHead& stored, const ResponseHead& not_modified) {
    std::string_view rest = stored.raw();
    std::string raw = fmt::format("{}\r\n", take_line(rest));
    StringSet renewed;
    for (const ResponseHead::Field& field : not_modified.fields()) {
        renewed.insert(lowercase(field.name));
    }
    for (const auto& [name, value] : stored.fields()) {
        if (describes_body(name) || !renewed.contains(lowercase(name))) {
            raw += fmt::format("{}: {}\r\n", name, value);
        }
    }
    for (const auto& [name, value] : not_modified.fields()) {
        if (!describes_body(name)) {
            raw += fmt::format("{}: {}\r\n", name, value);
        }
    }
    return ResponseHead(raw + "\r\n");
}

bool can_be_revalidated(const Reply& reply) {
    const ResponseHead& head = reply.http.head;
    return reply.status() == 200 && reply.error().empty() && reply.http.cut == Cut::none &&
           !reply.is_truncated() && reply.is_html() &&
           (head.find("ETag") || head.find("Last-Modified")) &&
           std::ranges::none_of(decisive_headers,
                                [&](std::string_view name) { return head.find(name).has_value(); });
}

std::optional<FetchError> error_in(const Reply& reply) {
    if (reply.http.error || reply.is_bot_check || reply.error().empty()) {
        return reply.http.error;
    }
    return FetchError{FetchError::Kind::broken, reply.error()};
}

}  // namespace

Download download_of(const Url& url, Reply&& reply) {
    Download download{.wire_size = size_of(reply.http.body),
                      .head_only = reply.http.cut == Cut::unwanted,
                      .truncated = reply.is_truncated(),
                      .validator_ignored = reply.was_conditional};
    if (can_be_revalidated(reply)) {
        download.copy = {StoredCopy::of(url, reply), download.wire_size};
    }
    reply.http.error = error_in(reply);
    if (reply.decoded) {
        reply.http.body = {};
    }
    download.reply = std::move(reply);
    return download;
}

std::optional<Reply> stored_reply(const Url& url, const ArchivePlace& place, Archives& archives) {
    auto stored = archives.read(place);
    if (!stored) {
        return std::nullopt;
    }
    Reply reply{.http = {.head = std::move(stored->head), .body = std::move(stored->content)},
                .place = place};
    classify(reply, {.url = url});
    return reply;
}

std::optional<Download> unchanged(const Url& url, const Reply& reply, PageCopy copy,
                                  Archives& archives) {
    std::optional<Reply> page = stored_reply(url, copy.stored.place, archives);
    if (!page) {
        return std::nullopt;
    }
    copy.stored.freshen(reply.http.head);
    page->http.head = updated(page->http.head, reply.http.head);
    page->http.first_byte = reply.http.first_byte;
    page->started_at = reply.started_at;
    return Download{.reply = std::move(*page),
                    .wire_size = copy.wire_size,
                    .was_not_modified = true,
                    .copy = copy};
}

bool is_large_download(const ResponseHead& head) {
    const std::string type = html::media_type(head.find("Content-Type").value_or(""));
    if (type.empty() || html::is_html_type(type) || type == "text/css" ||
        type.starts_with("image/") || type.contains("script") || type.contains("font")) {
        return false;
    }
    const Bytes size{parse_unsigned(head.find("Content-Length").value_or("")).value_or(0)};
    return size > largest_download_read || type.starts_with("video/") ||
           type.starts_with("audio/") || type == "text/event-stream";
}

}  // namespace amble
