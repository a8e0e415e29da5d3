#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/decompress.hpp"
#include "engine/loop/request.hpp"
#include "engine/net/ip_address.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/request_log.hpp"

namespace amble {

/// What a reply is. Every job goes by this, so that they cannot disagree.
enum class ReplyKind {
    no_answer,
    bot_check,
    redirect,
    /// A 304 that confirms a stored copy.
    not_modified,
    /// 404 or 410.
    gone,
    /// Any other status but 2xx.
    error,
    /// A 2xx that is HTML.
    page,
    /// Any other 2xx.
    document,
};

/// How one try of a request went.
struct Reply {
    SiteId site;
    RequestId request;
    Time started_at;
    Time ended_at;
    std::optional<IpAddress> address;
    HttpResponse http;
    std::optional<Decompressed> decoded;
    /// Without parameters, in lower case; empty if none was named.
    std::string media_type;
    bool is_bot_check = false;
    /// Where a 3xx points, as the site wrote it.
    std::optional<Url> redirect;
    bool has_too_many_redirects = false;
    /// The request asked whether a stored copy still holds.
    bool was_conditional = false;
    /// It shows that the login of `--cookies` has ended, or a redirect on the way to it did.
    bool has_lost_login = false;
    /// What it and the redirects before it have set, in a job that does not keep its cookies.
    Cookies cookies;
    std::string payload_digest;
    /// For `Task::before_archiving` to set: archive nothing, or a `revisit` record of this body.
    bool is_withheld = false;
    std::optional<warc::Original> repeats;
    /// Of the response record. Not yet known in `Task::examine`.
    std::optional<ArchivePlace> place;
    /// What the engine does next, unless `Task::answered` sets it to false.
    bool will_retry = false;
    bool will_follow = false;

    std::optional<int> status() const { return http.head.status(); }
    std::string_view content_type() const { return http.head.find("Content-Type").value_or(""); }
    /// The body, with its Content-Encoding undone.
    std::string_view content() const { return decoded ? decoded->data : http.body; }

    ReplyKind kind() const;
    /// A page or a document.
    bool is_success() const;
    bool is_html() const;
    /// Whether `content()` stops short, other than because the task did not want it.
    bool is_truncated() const;
    /// What went wrong, beyond the status. Empty if nothing did.
    std::string error() const;
    /// The error, or that it is one redirect too many.
    std::string fault() const;
    /// The fault, or else the status, such as "status 503".
    std::string outcome_text() const;

    /// Its row of `pages`, as far as the reply alone tells.
    PageRow page_row(const Url& url) const;
};

/// Fills in what follows from the head and the decoded body. The reply must have a status.
void classify(Reply& reply, const Request& request);

}  // namespace amble
