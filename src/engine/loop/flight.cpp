#include "engine/loop/flight.hpp"

#include <fmt/core.h>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "engine/net/content_encoding.hpp"
#include "engine/net/download_limits.hpp"
#include "formats/html/media_type.hpp"

namespace amble {
namespace {

/// Servers close an idle connection after about this long, and it costs them until then.
constexpr Duration longest_useful_idle = 60s;
/// Longer ones get requests refused.
constexpr std::size_t longest_referrer = 4096;

/// The request log then calls it a file's, since a page's cap did not hold for it.
bool proved_a_download(const Request& request, const Reply& reply) {
    return request.purpose == "page" && request.may_be_download && is_download(reply.http.head);
}

void note_reply(warc::Notes& notes, const Reply& reply) {
    notes.add(warc::note::started_at, sql::to_integer(reply.started_at));
    notes.add(warc::note::took, sql::to_integer(reply.ended_at - reply.started_at));
    notes.add(warc::note::bytes, sql::to_integer(reply.http.received));
    if (reply.http.error) {
        notes.add(warc::note::error, reply.http.error->cause);
    }
}

warc::CaptureRecords notes_alone(const Task& task, const Reply& reply, warc::Notes notes) {
    const Request& request = task.request();
    notes.add(warc::note::method, request.method);
    notes.add(warc::note::referrer, request.referrer);
    if (reply.is_withheld) {
        notes.add(warc::note::status, reply.status().value_or(0));
        notes.add(warc::note::media_type, reply.media_type);
        task.annotate(notes);  // By now it knows why.
    }
    return warc::notes_record(
        {request.url, reply.started_at, reply.address, reply.http, nullptr, notes.line()});
}

/// RFC 9110 section 10.1.3 forbids naming a secure page in a request that is not.
bool may_name_referrer(const Request& request) {
    return !request.referrer.empty() && request.referrer.size() <= longest_referrer &&
           (request.url.is_https() || !request.referrer.starts_with("https:"));
}

void remove_named(std::vector<Header>& headers, std::string_view name) {
    std::erase_if(headers,
                  [name](const Header& one) { return equals_ignoring_case(one.name, name); });
}

std::vector<Header> headers_for(const Request& request, const Identity& identity) {
    std::vector<Header> headers;
    headers.reserve(5 + request.headers.size());
    headers.push_back({"User-Agent", identity.user_agent});
    if (!identity.contact.empty()) {
        headers.push_back({"From", identity.contact});
    }
    headers.push_back({"Accept", request.accept});
    headers.push_back({"Accept-Encoding", std::string(accepted_encodings)});
    if (may_name_referrer(request)) {
        headers.push_back({"Referer", request.referrer});
    }
    // A page's script, say, may add headers, but not change who we are or whom we ask.
    for (const Header& header : request.headers) {
        const std::string name = lowercase(header.name);
        if (name != "user-agent" && name != "from" && name != "host") {
            remove_named(headers, name);
            headers.push_back(header);
        }
    }
    if (identity.signer) {
        for (Header& header :
             identity.signer->headers_for(request.method, request.url, wall_time())) {
            remove_named(headers, header.name);
            headers.push_back(std::move(header));
        }
    }
    return headers;
}

/// A compressed stream knows its own end, so it is believed and a wrong Content-Length is not.
/// That header is renamed, or tools that read the archive would go by it.
void pass_over_wrong_length(Reply& reply) {
    HttpResponse& http = reply.http;
    const auto length = parse_unsigned(http.head.find("Content-Length").value_or(""));
    if (!reply.decoded || reply.decoded->end != DecodeEnd::complete || !length ||
        *length == http.body.size() || http.head.find("Transfer-Encoding") ||
        http.cut == Cut::length || http.cut == Cut::unwanted) {
        return;
    }
    std::string raw;
    for (std::string_view rest = http.head.raw(); !rest.empty();) {
        const std::string_view line = take_line(rest);
        const bool is_length = starts_with_ignoring_case(line, "Content-Length:");
        raw += fmt::format("{}{}\r\n", is_length ? "X-Amble-Original-" : "", line);
    }
    http.head = ResponseHead(std::move(raw));
    http.cut = Cut::none;
    http.error.reset();
}

}  // namespace

std::optional<Duration> wait_asked(const ResponseHead& head, Time now) {
    const int status = head.status().value_or(0);
    if (is_overload(status)) {
        return retry_after(head, now);
    }
    const bool may_ask =
        (status / 100 == 3 && status != 304) || status == 413 || is_failure(status);
    const auto wait = may_ask ? retry_after(head, now) : std::nullopt;
    return wait > 0s ? wait : std::nullopt;
}

bool Flight::on_head(const ResponseHead& head) {
    gate->hear(ticket, head.status().value_or(0), wait_asked(head, reply.started_at).has_value());
    window->note_head(slot);
    return task->wants_body(head);
}

void Flight::on_done(HttpResponse response) {
    reply.http = std::move(response);
    landed();
}

void Flight::process(const Policy& policy) {
    const Request& request = task->request();
    const HttpResponse& http = reply.http;
    if (reply.status()) {
        const Bytes most_decoded =
            std::max(policy.max_body * most_expansion,
                     request.may_be_download ? policy.max_download : Bytes());
        reply.decoded =
            decode_body(http.head, http.body, request.max_decoded.value_or(most_decoded));
        pass_over_wrong_length(reply);
        classify(reply, request);
    }
    note_reply(notes, reply);
    notes.add_nonzero(warc::note::download, proved_a_download(request, reply) ? 1 : 0);
    if (reply.status()) {
        const bool is_revisit = reply.kind() == ReplyKind::not_modified;
        records = warc::capture_records({request.url, reply.started_at, reply.address, http,
                                         is_revisit ? &*request.stored : nullptr, notes.line()});
        reply.payload_digest = records.payload_digest;
    }
    task->examine(reply);
}

warc::CaptureRecords Flight::take_records() {
    warc::CaptureRecords made = std::exchange(records, {});
    if (made.members.empty()) {
        return was_stopped() || is_excused ? made : notes_alone(*task, reply, notes);
    }
    task->before_archiving(reply);
    if (reply.is_withheld) {
        return notes_alone(*task, reply, notes);
    }
    // Only this thread can tell a repeat, even of a body that came a moment ago.
    if (reply.repeats) {
        return warc::capture_records({task->request().url, reply.started_at, reply.address,
                                      reply.http, &*reply.repeats, notes.line()});
    }
    return made;
}

bool Flight::may_have_lost_its_end() const {
    const HttpResponse& http = reply.http;
    return !ignores_length && reply.is_success() && task->request().method == "GET" &&
           reply.decoded && reply.decoded->end == DecodeEnd::cut && http.cut == Cut::none &&
           http.head.protocol() != "HTTP/2" && http.head.find("Content-Length");
}

Outcome Flight::outcome() const {
    const std::optional<int> status = reply.status();
    // Half a robots.txt may lack the very rule that matters.
    const bool broke_off = reads_robots ? reply.is_success() && !reply.error().empty()
                                        : reply.http.cut == Cut::disconnect && !is_failure(status);
    return {
        .started_at = reply.started_at,
        .ended_at = reply.ended_at,
        .status = broke_off || may_have_lost_its_end() ? std::nullopt : status,
        .retry_after = wait_asked(reply.http.head, reply.ended_at),
        .bot_check = reply.is_bot_check,
        .bytes = reply.http.received,
        .timed_out = timed_out(),
        .is_excused = is_excused,
    };
}

bool Flight::was_stopped() const {
    return reply.http.error && reply.http.error->kind == FetchError::Kind::stopped;
}

bool Flight::timed_out() const {
    return reply.http.error && reply.http.error->kind == FetchError::Kind::timeout;
}

std::optional<CongestionWindow::Sample> Flight::sample() const {
    const HttpResponse& http = reply.http;
    if (!http.first_byte) {
        return std::nullopt;
    }
    return {{site, reply.ended_at - reply.started_at - *http.first_byte, http.received}};
}

void Flight::log_to(RequestLog& requests, const Outcome& judged,
                    const std::optional<ArchivePlace>& place) const {
    const Request& request = task->request();
    const std::string address = reply.address ? reply.address->to_string() : "";
    const std::string error = reply.error();
    requests.add({
        .id = reply.request,
        .site = site,
        .purpose = proved_a_download(request, reply) ? "asset" : request.purpose,
        .method = request.method,
        .url = request.url.href(),
        .referrer = request.referrer,
        .address = address,
        .started_at = reply.started_at,
        .ended_at = reply.ended_at,
        .status = reply.status(),
        .error = error,
        .retry_after = judged.retry_after,
        .bytes = reply.http.received,
        .place = place,
        .named = site_was_named,
        .lanes = lanes,
        .excused = is_excused,
    });
}

HttpRequest outgoing(const Request& request, const Settings& settings, const Pace& pace) {
    const SiteSettings& site = settings.sites.of(request.url.host());
    HttpRequest http{
        .url = request.url,
        .method = request.method,
        .headers = headers_for(request, site.identity),
        .body = request.body,
        .proxy = site.proxy,
        .ca_file = site.ca_file,
        .timeout = pace.policy().timeout,
        .max_body = request.max_body.value_or(pace.policy().max_body),
        .max_download =
            request.may_be_download ? std::optional(pace.policy().max_download) : std::nullopt,
        .keep_alive = pace.least_gap() < longest_useful_idle,
        .wants_tls_details = request.wants_tls_details,
    };
    if (const Secrets* secrets = settings.secrets_for(request.url); secrets && !request.anonymous) {
        http.secret_headers = secrets->headers;
        for (const Header& secret : http.secret_headers) {
            remove_named(http.headers, secret.name);
        }
    }
    return http;
}

std::vector<Header> warcinfo_fields(const Identity& identity) {
    std::vector<Header> fields{
        {"software", fmt::format("amble/{}", version())},
        {"format", "WARC File Format 1.1"},
        {"conformsTo",
         "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/"},
        {"robots", "classic"},
        {"http-header-user-agent", identity.user_agent},
    };
    if (!identity.contact.empty()) {
        fields.push_back({"http-header-from", identity.contact});
    }
    return fields;
}

}  // namespace amble
