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
constexpr long receive_buffer_size = 100'000;
/// A Content-Length is only a claim, so at most this much is reserved in advance.
constexpr Bytes most_reserved = mebibytes(4);

const char* system_ca_file() {
    return curl_version_info(CURLVERSION_NOW)->cainfo;
}

/// libcurl gives the connection only while the transfer is under way.
SSL* tls_connection_of(CURL* easy) {
    curl_tlssessioninfo* session = nullptr;
    curl_easy_getinfo(easy, CURLINFO_TLS_SSL_PTR, &session);
    const bool is_openssl = session != nullptr && session->backend == CURLSSLBACKEND_OPENSSL;
    return is_openssl ? static_cast<SSL*>(session->internals) : nullptr;
}

/// Thousands of connections may lie idle, each with 34 KB of TLS buffers.
void release_idle_buffers(CURL* easy) {
    if (SSL* connection = tls_connection_of(easy)) {
        SSL_set_mode(connection, SSL_MODE_RELEASE_BUFFERS);
    }
}

int timeout_in_milliseconds(const HttpRequest& request) {
    const auto timeout = std::chrono::ceil<std::chrono::milliseconds>(request.timeout);
    return static_cast<int>(std::min<std::int64_t>(timeout.count(), INT_MAX));
}

bool may_have_body(const HttpRequest& request, const ResponseHead& head) {
    return request.method != "HEAD" && head.status() != 204 && head.status() != 304;
}

/// A browser sends the cookies that it holds, which the jar may hold too, or in an older state.
void drop_those_sent_anyway(HttpRequest& request) {
    for (const Header& header : request.headers) {
        if (!equals_ignoring_case(header.name, "Cookie")) {
            continue;
        }
        for (const std::string_view pair : split(header.value, ";")) {
            std::erase_if(request.cookies,
                          [pair](const Cookie& one) { return one.name == cookie_name(pair); });
        }
    }
}

}  // namespace

Transfer::Transfer(const Clock& clock, int& large_downloads)
    : clock_(clock), large_downloads_(large_downloads), easy_(curl_easy_init()) {
    if (!easy_) {
        throw Failure(cannot_do("cannot set up libcurl"));
    }
    set(CURLOPT_PRIVATE, this);
    set(CURLOPT_ERRORBUFFER, error_text_.data());
    set(CURLOPT_SOCKOPTFUNCTION, on_new_socket);
    set(CURLOPT_SOCKOPTDATA, this);
    set(CURLOPT_PREREQFUNCTION, on_send);
    set(CURLOPT_PREREQDATA, this);
    set(CURLOPT_HEADERFUNCTION, on_header);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_DEBUGFUNCTION, on_trace);
    set(CURLOPT_DEBUGDATA, this);

    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_BUFFERSIZE, receive_buffer_size);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    // The archive keeps the bytes as they were sent.
    set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    // The environment's no_proxy must not take requests round --proxy.
    set(CURLOPT_NOPROXY, "");
    // Debian's default folder of certificates defeats libcurl's cache of them.
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    // An empty name turns cookies on and reads no file.
    set(CURLOPT_COOKIEFILE, "");
}

void Transfer::prepare(HttpRequest request, FetchListener& listener) {
    drop_those_sent_anyway(request);
    run_.emplace(std::move(request), &listener);
    error_text_[0] = '\0';
    set(CURLOPT_URL, run_->request.url.href().c_str());
    run_->progress = {.started_at = clock_.now()};
    set(CURLOPT_TIMEOUT_MS,
        run_->request.max_download ? 0L : long{timeout_in_milliseconds(run_->request)});
    set(CURLOPT_FORBID_REUSE, run_->request.keep_alive ? 0L : 1L);
    set(CURLOPT_FRESH_CONNECT, run_->request.needs_new_connection ? 1L : 0L);
    set(CURLOPT_IGNORE_CONTENT_LENGTH, run_->request.ignores_length ? 1L : 0L);
    set_method();
    set_headers();
    set_route();
    set_cookies();
}

void Transfer::set_method() {
    const HttpRequest& request = run_->request;
    const bool reads_only = request.only_reads();
    set(CURLOPT_HTTPGET, 1L);
    set(CURLOPT_CUSTOMREQUEST, reads_only ? nullptr : request.method.c_str());
    if (request.method == "HEAD") {
        set(CURLOPT_NOBODY, 1L);
    } else if (!reads_only) {
        set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
        set(CURLOPT_POSTFIELDS, request.body.data());
    }
}

void Transfer::set_headers() {
    std::string users_cookies;
    for (const auto* headers : {&run_->request.headers, &run_->request.secret_headers}) {
        for (const auto& [name, value] : *headers) {
            if (!is_safe_header_value(value)) {
                continue;
            }
            if (equals_ignoring_case(name, "Cookie")) {
                // libcurl joins these with the jar's in one header.
                users_cookies.append(users_cookies.empty() ? "" : "; ").append(value);
            } else {
                // "Name;" is libcurl's way to write an empty value.
                append(run_->header_list,
                       value.empty() ? name + ";" : fmt::format("{}: {}", name, value));
            }
        }
    }
    if (!run_->request.only_reads()) {
        // Otherwise libcurl labels any body a form, and sends "Expect: 100-continue" for a large
        // one.
        append(run_->header_list, "Content-Type:");
        append(run_->header_list, "Expect:");
    }
    set(CURLOPT_COOKIE, users_cookies.empty() ? nullptr : users_cookies.c_str());
    set(CURLOPT_HTTPHEADER, run_->header_list.get());
}

void Transfer::set_route() {
    const HttpRequest& request = run_->request;
    // Set even when empty, or libcurl would obey http_proxy from the environment.
    set(CURLOPT_PROXY, request.proxy.c_str());
    if (request.proxy.empty()) {
        // The address that the guard and the gate saw. CURLOPT_RESOLVE would fill the DNS cache.
        append(run_->connect_to, fmt::format("::{}:", request.address.value().to_host()));
    }
    set(CURLOPT_CONNECT_TO, run_->connect_to.get());
    set(CURLOPT_DNS_CACHE_TIMEOUT, request.proxy.empty() ? 0L : 60L);
    // Waiting to learn whether a connection multiplexes pays only where it can: over TLS.
    set(CURLOPT_PIPEWAIT, request.url.is_https() ? 1L : 0L);
    if (request.ca_file != ca_file_) {
        ca_file_ = request.ca_file;
        for (const CURLoption whose : {CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO}) {
            set(whose, ca_file_.empty() ? system_ca_file() : ca_file_.c_str());
        }
    }
}

void Transfer::set_cookies() {
    const HttpRequest& request = run_->request;
    set(CURLOPT_COOKIELIST, "ALL");
    for (const Cookie& cookie : request.cookies) {
        set(CURLOPT_COOKIELIST, cookie.line().c_str());
    }
    // Only the trace tells which cookies libcurl chose to send, and tracing is slow. Cookies that
    // came with credentials are as secret as those.
    const bool are_secret = request.has_secret_cookies || !request.secret_headers.empty();
    set(CURLOPT_VERBOSE, request.cookies.empty() || are_secret ? 0L : 1L);
}

/// The kernel keeps trying for many minutes, even for a process that was killed. So a request sent
/// during a network outage could reach its site afterwards, right beside a later one.
int Transfer::on_new_socket(void* self, curl_socket_t socket, curlsocktype /*purpose*/) {
    const int timeout = timeout_in_milliseconds(static_cast<Transfer*>(self)->run_->request);
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &timeout, sizeof timeout);
    return CURL_SOCKOPT_OK;
}

/// libcurl sends a request again by itself when a reused connection dies. That would go round the
/// gate, so it fails here, and the gate decides on another try.
int Transfer::on_send(void* self, char* /*peer*/, char* /*local*/, int /*port*/, int /*from*/) {
    Run& run = *static_cast<Transfer*>(self)->run_;
    if (std::exchange(run.was_sent, true)) {
        run.stopped_for = {FetchError::Kind::broken, "the server closed the connection"};
        return CURL_PREREQFUNC_ABORT;
    }
    release_idle_buffers(static_cast<Transfer*>(self)->handle());
    if (!run.listener->may_send()) {
        run.stopped_for = {FetchError::Kind::stopped, "amble stopped before the request was sent"};
        return CURL_PREREQFUNC_ABORT;
    }
    return CURL_PREREQFUNC_OK;
}

int Transfer::on_trace(CURL* /*easy*/, curl_infotype type, char* data, std::size_t size,
                       void* self) {
    auto& run = static_cast<Transfer*>(self)->run_;
    std::string_view sent(data, type == CURLINFO_HEADER_OUT && run ? size : 0);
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
        run_->is_large = large_downloads_ < most_large_downloads;
        run_->is_waiting = !run_->is_large;
        large_downloads_ += run_->is_large ? 1 : 0;
    }
    return run_->is_waiting;
}

void Transfer::go_on() {
    DownloadProgress& progress = run_->progress;
    // The wait was not the site's doing.
    progress.started_at += clock_.now() - progress.last_bytes_at;
    progress.last_bytes_at = clock_.now();
    run_->is_waiting = false;
    curl_easy_pause(handle(), CURLPAUSE_CONT);
}

std::optional<Time> Transfer::deadline() const {
    const HttpRequest& request = run_->request;
    if (!request.max_download) {
        return std::nullopt;
    }
    if (run_->is_waiting) {
        return clock_.now() + request.timeout;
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
        run_->progress.last_bytes_at = clock_.now();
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
        run_->progress.last_bytes_at = clock_.now();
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
    return connection ? std::optional(details_of(*connection)) : std::nullopt;
}

Duration Transfer::time_to_first_byte() const {
    curl_off_t sent = 0;
    curl_off_t heard = 0;
    curl_easy_getinfo(handle(), CURLINFO_PRETRANSFER_TIME_T, &sent);
    curl_easy_getinfo(handle(), CURLINFO_STARTTRANSFER_TIME_T, &heard);
    return Duration(std::max<curl_off_t>(heard - sent, 0));
}

HttpResponse Transfer::finish(CURLcode result) {
    HttpResponse response = std::move(run_->response);
    response.request_head = head_as_sent(run_->request, run_->cookie_line);
    if (result != CURLE_OK && response.cut == Cut::none) {
        response.error = run_->stopped_for.value_or(
            explain_failure(result, handle(), error_text_.data(), run_->request));
        if (response.head.status()) {
            response.cut = result == CURLE_OPERATION_TIMEDOUT ? Cut::time : Cut::disconnect;
        }
    } else if (!response.head.status()) {
        response.error = {FetchError::Kind::broken, "the reply ended inside its headers"};
    }
    if (response.head.find("Set-Cookie")) {
        response.cookie_changes = CookieChanges::between(run_->request.cookies, cookies_held());
    }
    large_downloads_ -= run_->is_large ? 1 : 0;
    run_.reset();
    return response;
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
