#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/decompress.hpp"
#include "engine/net/http.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/request_log.hpp"
#include "engine/warc/records.hpp"

namespace amble {

constexpr std::string_view accept_pages = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.1";
constexpr std::string_view accept_anything = "*/*";
/// Jobs follow redirects themselves, so that each hop takes its turn, and stop after this many.
constexpr std::size_t most_redirects = 10;

/// What a job wants fetched. The engine adds who we are, and the user's secrets.
struct Request {
    Url url;
    /// For the request log, such as "page" or "sitemap". It must be a literal.
    std::string_view purpose = "page";
    std::string method = "GET";
    std::string accept{accept_pages};
    /// The page that led here.
    std::string referrer;
    std::vector<Header> headers;
    std::string body;
    /// Instead of the policy's caps, on the wire and decoded.
    std::optional<Bytes> max_body;
    std::optional<Bytes> max_decoded;
    /// What a 304 would stand for.
    std::optional<warc::Original> stored;
    /// Goes before the site's other requests.
    bool urgent = false;
    /// Goes without the user's secrets.
    bool anonymous = false;
    bool wants_tls_details = false;
    /// The site that it is made for, if that may not be the one that it goes to.
    std::optional<SiteId> owner;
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
    /// Where a 3xx points, in its normal form.
    std::optional<Url> redirect;
    std::string payload_digest;
    /// For `Task::before_archiving` to set: archive nothing, or a `revisit` record of this body.
    bool is_withheld = false;
    std::optional<warc::Original> repeats;
    /// Of the response record. Not yet known in `Task::examine`, nor is `will_retry`.
    std::optional<ArchivePlace> place;
    bool will_retry = false;

    std::optional<int> status() const { return http.head.status(); }
    std::string_view content_type() const { return http.head.find("Content-Type").value_or(""); }
    /// The body, with its Content-Encoding undone.
    std::string_view content() const { return decoded ? decoded->data : http.body; }

    /// A 2xx that is no bot check.
    bool is_success() const;
    bool is_html() const;
    /// Whether `content()` stops short, other than because the task did not want it.
    bool is_truncated() const;
    /// What went wrong, beyond the status. Empty if nothing did.
    std::string error() const;
    /// The error, or else the status, such as "status 503".
    std::string outcome_text() const;

    /// Its row of `pages`, as far as the reply alone tells.
    PageRow page_row(const Url& url) const;
};

/// Why a request was never sent.
struct Refusal {
    enum class Kind {
        disallowed,
        robots_unreachable,
        site_left,
        /// By `amble exclude`, which leaves other URLs of the site open.
        excluded,
        no_such_host,
        no_dns_answer,
        private_address,
        blocklisted,
        /// Another worker will make the request. It says nothing about the site.
        handed_over
    };

    Kind kind;
    /// For people: the rule, or the cause and its remedy.
    std::string detail;

    /// A whole clause about the request for `url`.
    std::string explain(std::string_view url) const;
};

/// One request of a job, and what the job makes of it. Unless the run ends first, a task gets one
/// `answered` for each try, and ends with a reply that will not be retried or with `refused`.
class Task {
public:
    explicit Task(Request request) : request_(std::move(request)) {}
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    virtual ~Task() = default;

    const Request& request() const { return request_; }

    /// A try has left the gate. It must not call the engine.
    virtual void sent() {}
    /// Adds what `amble fsck --repair` would need in order to make this try's rows again.
    virtual void annotate(warc::Notes& /*notes*/) const {}
    /// False drops the body after its headers.
    virtual bool wants_body(const ResponseHead& /*head*/) const { return true; }
    /// For the slow work, such as parsing. It runs on a worker thread, so it may change nothing
    /// but this task.
    virtual void examine(const Reply& /*reply*/) {}
    /// For a reply that has a status. It must write nothing.
    virtual void before_archiving(Reply& /*reply*/) {}
    /// Rows written here are committed together with the reply's archive records.
    virtual void answered(Reply& reply) = 0;
    virtual void refused(const Refusal& refusal) = 0;

private:
    Request request_;
};

}  // namespace amble
