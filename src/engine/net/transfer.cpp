#include "engine/net/transfer.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/net/curl_errors.hpp"

namespace amble {
namespace {

constexpr Bytes largest_head = kibibytes(256);
constexpr std::size_t most_http1_origins = 10'000;
/// A Content-Length is only a claim, so at most this much is reserved in advance.
constexpr Bytes most_reserved = mebibytes(4);

/// libcurl gives the connection only while the transfer is under way.
SSL* tls_connection_of(CURL* easy) {
    curl_tlssessioninfo* session = nullptr;
    curl_easy_getinfo(easy, CURLINFO_TLS_SSL_PTR, &session);
    const bool is_openssl = session != nullptr && session->backend == CURLSSLBACKEND_OPENSSL;
    return is_openssl ? static_cast<SSL*>(session->internals) : nullptr;
}

bool speaks_http2(const SSL& connection) {
    const unsigned char* name = nullptr;
    unsigned size = 0;
    SSL_get0_alpn_selected(&connection, &name, &size);
    return std::string_view(reinterpret_cast<const char*>(name), size) == "h2";
}

/// libcurl tells of a GOAWAY only in its trace, and only to the transfer that happens to read it.
void note_http2_event(std::string_view trace, TlsConnection& connection) {
    const std::string_view after_verb = split_once(trace, ' ').second;
    connection.is_closing |= after_verb.starts_with("GOAWAY, error=");
    connection.requires_http1 |=
        after_verb.starts_with("GOAWAY, error=13,") ||
        (trace.starts_with("HTTP/2 stream") && trace.contains("HTTP_1_1_REQUIRED"));
}

FetchError turned_away(const TlsConnection& connection) {
    return {FetchError::Kind::broken,
            connection.requires_http1 ? "the server requires HTTP/1.1"
                                      : "the server asked for the request to be sent again",
            FetchError::Reason::unprocessed};
}

bool may_have_body(const HttpRequest& request, const ResponseHead& head) {
    return request.method != "HEAD" && head.status() != 204 && head.status() != 304;
}

}  // namespace

/// The kernel keeps trying for many minutes, even for a process that was killed. So a request sent
/// during a network outage could reach its site afterwards, right beside a later one.
int Transfer::on_new_socket(void* self, curl_socket_t socket, curlsocktype /*purpose*/) {
    auto* transfer = static_cast<Transfer*>(self);
    Run& run = *transfer->run_;
    if (run.was_sent) {
        transfer->refuse_second_send();
        return CURL_SOCKOPT_ERROR;
    }
    run.awaits_proxy_handshake = starts_with_ignoring_case(run.request.proxy, "https:");
    const int timeout = transfer->timeout_in_milliseconds();
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &timeout, sizeof timeout);
    return CURL_SOCKOPT_OK;
}

CURLcode Transfer::on_new_tls(CURL* /*easy*/, void* context, void* self) {
    auto* transfer = static_cast<Transfer*>(self);
    Run& run = *transfer->run_;
    if (std::exchange(run.awaits_proxy_handshake, false)) {
        return CURLE_OK;  // That one is libcurl's to verify.
    }
    run.tls = transfer->context_.commons.tls.adopt(*static_cast<SSL_CTX*>(context), run.request);
    if (!run.tls) {
        const std::string& file = run.request.ca_file;
        run.stopped_for = {FetchError::Kind::tls,
                           fmt::format("cannot read the certificates in {}",
                                       file.empty() ? system_ca_file() : printable(file))};
        return CURLE_SSL_CACERT_BADFILE;
    }
    return CURLE_OK;
}

/// libcurl sends a request again by itself when a reused connection dies, or an HTTP/2 server turns
/// it away. That would go round the gate, so it fails here, and the gate decides on another try.
void Transfer::refuse_second_send() {
    run_->stopped_for =
        was_turned_away(CURLE_RECV_ERROR)
            ? turned_away(*run_->tls)
            : FetchError{FetchError::Kind::broken, "the server closed the connection"};
}

int Transfer::on_send(void* self, char* /*peer*/, char* /*local*/, int /*port*/, int /*from*/) {
    auto* transfer = static_cast<Transfer*>(self);
    Run& run = *transfer->run_;
    if (std::exchange(run.was_sent, true)) {
        transfer->refuse_second_send();
        return CURL_PREREQFUNC_ABORT;
    }
    if (SSL* connection = tls_connection_of(transfer->handle())) {
        // Thousands of connections may lie idle, each with 34 KB of TLS buffers.
        SSL_set_mode(connection, SSL_MODE_RELEASE_BUFFERS);
        run.tls = TlsConnection::of(*connection);
        run.is_http2 = run.tls && speaks_http2(*connection);
    }
    // Only from here, since tracing a handshake is slow.
    transfer->set(CURLOPT_VERBOSE, run.traces_cookies || run.is_http2 ? 1L : 0L);
    if (!run.listener->may_send()) {
        run.stopped_for = {FetchError::Kind::stopped, "amble stopped before the request was sent"};
        return CURL_PREREQFUNC_ABORT;
    }
    return CURL_PREREQFUNC_OK;
}

int Transfer::on_trace(CURL* /*easy*/, curl_infotype type, char* data, std::size_t size,
                       void* self) {
    auto& run = static_cast<Transfer*>(self)->run_;
    if (run && run->is_http2 && type == CURLINFO_TEXT) {
        note_http2_event({data, size}, *run->tls);
    }
    std::string_view sent(data,
                          type == CURLINFO_HEADER_OUT && run && run->traces_cookies ? size : 0);
    while (!sent.empty()) {
        if (const auto line = take_line(sent); starts_with_ignoring_case(line, "Cookie:")) {
            run->cookie_line = fmt::format("{}\r\n", line);
        }
    }
    return 0;
}

std::size_t Transfer::on_header(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    return static_cast<Transfer*>(self)->take_header_line({data, size}) ? size : 0;
}

std::size_t Transfer::on_body(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    auto* transfer = static_cast<Transfer*>(self);
    if (transfer->must_wait()) {
        return CURL_WRITEFUNC_PAUSE;
    }
    return transfer->take_body({data, size}) ? size : 0;
}

bool Transfer::must_wait() {
    if (run_->is_download && !run_->is_large && size_of(run_->response.body) > large_download) {
        std::atomic<int>& under_way = context_.commons.large_downloads;
        run_->is_large = under_way++ < most_large_downloads;
        run_->is_waiting = !run_->is_large;
        if (run_->is_waiting) {
            --under_way;
            context_.began_waiting();
        }
    }
    return run_->is_waiting;
}

bool Transfer::drop_body() {
    run_->wants_body = false;
    if (run_->response.body.empty()) {
        return false;
    }
    run_->response.body = std::string();
    run_->response.cut = Cut::unwanted;
    return true;
}

void Transfer::go_on() {
    DownloadProgress& progress = run_->progress;
    // The wait was not the site's doing.
    progress.started_at += context_.clock.now() - progress.last_bytes_at;
    progress.last_bytes_at = context_.clock.now();
    run_->is_waiting = false;
    curl_easy_pause(handle(), CURLPAUSE_CONT);
}

std::optional<Time> Transfer::deadline() const {
    const HttpRequest& request = run_->request;
    if (request.head_timeout && !run_->response.head.status()) {
        return run_->progress.started_at + std::min(*request.head_timeout, request.timeout);
    }
    if (!request.max_download) {
        return std::nullopt;
    }
    return run_->is_download ? deadline_of(run_->progress, request.timeout)
                             : run_->progress.started_at + request.timeout;
}

bool Transfer::take_header_line(std::string_view line) {
    HttpResponse& response = run_->response;
    response.received += size_of(line);
    if (response.received - size_of(response.body) > largest_head) {
        run_->stopped_for = {FetchError::Kind::broken, "the headers are larger than 256 KiB"};
        return false;
    }
    if (response.head.status()) {
        return true;  // A trailer.
    }
    // libcurl ends the head at any line that starts with a CR.
    run_->raw_head += line.starts_with('\r') ? "\r\n" : line;
    if (!line.starts_with('\r') && line != "\n") {
        return true;
    }
    ResponseHead head(std::exchange(run_->raw_head, {}));
    if (head.status() == 407 && !run_->request.proxy.empty()) {  // Not the site's answer.
        run_->stopped_for = {FetchError::Kind::connect,
                             "the proxy asks for a login; give it as --proxy USER:PASSWORD@HOST"};
        return false;
    }
    if (head.status() >= 200) {  // Not an interim response.
        response.head = std::move(head);
        response.first_byte = time_to_first_byte();
        response.tls = run_->request.wants_tls_details ? tls_details() : std::nullopt;
        run_->is_download = run_->request.max_download && is_download(response.head);
        run_->progress.last_bytes_at = context_.clock.now();
        run_->wants_body = listener().on_head(response.head);
        if (may_have_body(run_->request, response.head) && has_conflicting_lengths(response.head)) {
            run_->stopped_for = {FetchError::Kind::broken, "the reply gives two different lengths"};
            return false;
        }
    }
    return true;
}

bool Transfer::take_body(std::string_view piece) {
    HttpResponse& response = run_->response;
    response.received += size_of(piece);
    if (!run_->wants_body) {
        response.cut = Cut::unwanted;
        // If this is all of it, the connection can be kept.
        return announced_length() == piece.size();
    }
    const Bytes cap = run_->is_download ? *run_->request.max_download : run_->request.max_body;
    const Bytes room = cap - size_of(response.body);
    if (run_->is_download) {
        run_->progress.last_bytes_at = context_.clock.now();
        run_->progress.received += size_of(piece);
    }
    if (response.body.empty()) {
        response.body.reserve(
            std::min({announced_length().value_or(0), room.count, most_reserved.count}));
    }
    response.body += piece.substr(0, room.count);
    if (size_of(piece) > room) {
        response.cut = Cut::length;
    }
    return response.cut == Cut::none;
}

std::optional<std::uint64_t> Transfer::announced_length() const {
    curl_off_t length = -1;
    curl_easy_getinfo(handle(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    return length < 0 ? std::nullopt : std::optional(static_cast<std::uint64_t>(length));
}

std::optional<TlsDetails> Transfer::tls_details() const {
    const SSL* connection = tls_connection_of(handle());
    if (!connection) {
        return std::nullopt;
    }
    TlsDetails details = details_of(*connection);
    details.lacks_intermediate = run_->tls && run_->tls->verification.lacks_intermediate;
    return details;
}

Duration Transfer::time_to_first_byte() const {
    curl_off_t sent = 0;
    curl_off_t heard = 0;
    curl_easy_getinfo(handle(), CURLINFO_PRETRANSFER_TIME_T, &sent);
    curl_easy_getinfo(handle(), CURLINFO_STARTTRANSFER_TIME_T, &heard);
    return Duration(std::max<curl_off_t>(heard - sent, 0));
}

/// A refused stream is the one way for an HTTP/2 transfer to fail that libcurl has no words for.
/// After a GOAWAY it does not say which streams were taken, so only what is safe to repeat counts.
bool Transfer::was_turned_away(CURLcode result) const {
    if (!run_->is_http2 || run_->response.head.status() || result == CURLE_OPERATION_TIMEDOUT) {
        return false;
    }
    const TlsConnection& connection = *run_->tls;
    if (connection.requires_http1) {
        return true;
    }
    return connection.is_closing ? run_->request.only_reads() : error_text_[0] == '\0';
}

FetchError Transfer::failure(CURLcode result) {
    if (run_->tls && run_->tls->requires_http1) {
        if (context_.http1_origins.size() >= most_http1_origins) {
            context_.http1_origins.clear();
        }
        context_.http1_origins.insert(run_->request.url.origin());
    }
    if (run_->stopped_for) {
        return *run_->stopped_for;
    }
    if (was_turned_away(result)) {
        return turned_away(*run_->tls);
    }
    HttpRequest& request = run_->request;
    if (request.head_timeout && !run_->response.head.status()) {
        request.timeout = std::min(*request.head_timeout, request.timeout);  // For the message.
    }
    FetchError error = explain_failure(result, handle(), error_text_.data(), request);
    if (run_->tls && !run_->was_sent) {
        context_.commons.tls.forget_session(*run_->tls);
        error.issuer_url = run_->tls->issuer_url;
    }
    return error;
}

HttpResponse Transfer::finish(CURLcode result) {
    HttpResponse& response = run_->response;
    response.was_connected = run_->was_sent || run_->tls;
    response.request_head = head_as_sent(run_->request, run_->cookie_line);
    if (result != CURLE_OK && response.cut == Cut::none) {
        response.error = failure(result);
        if (response.head.status()) {
            response.cut = result == CURLE_OPERATION_TIMEDOUT ? Cut::time : Cut::disconnect;
        }
    } else if (!response.head.status()) {
        response.error = {FetchError::Kind::broken, "the reply ended inside its headers"};
    }
    if (response.head.find("Set-Cookie")) {
        response.cookie_changes = CookieChanges::between(run_->request.cookies, cookies_held());
    }
    context_.commons.large_downloads -= run_->is_large ? 1 : 0;
    HttpResponse finished = std::move(response);
    run_.reset();
    return finished;
}

Cookies Transfer::cookies_held() const {
    curl_slist* first = nullptr;
    curl_easy_getinfo(handle(), CURLINFO_COOKIELIST, &first);
    const StringList list(first);
    Cookies cookies;
    for (const curl_slist* item = list.get(); item; item = item->next) {
        if (auto cookie = Cookie::parse(item->data)) {
            cookies.push_back(std::move(*cookie));
        }
    }
    return cookies;
}

}  // namespace amble
