// Turns a request into libcurl's options.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/net/transfer.hpp"

namespace amble {
namespace {

constexpr long receive_buffer_size = 100'000;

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

Transfer::Transfer(TransferContext& context) : context_(context), easy_(curl_easy_init()) {
    if (!easy_) {
        throw Failure(cannot_do("cannot set up libcurl"));
    }
    set(CURLOPT_PRIVATE, this);
    set(CURLOPT_ERRORBUFFER, error_text_.data());
    set(CURLOPT_SOCKOPTFUNCTION, on_new_socket);
    set(CURLOPT_SOCKOPTDATA, this);
    set(CURLOPT_SSL_CTX_FUNCTION, on_new_tls);
    set(CURLOPT_SSL_CTX_DATA, this);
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
    // `TlsClient` has the authorities. Without it, no site is trusted.
    set(CURLOPT_CAINFO, static_cast<const char*>(nullptr));
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    // An empty name turns cookies on and reads no file.
    set(CURLOPT_COOKIEFILE, "");
}

void Transfer::prepare(HttpRequest request, FetchListener& listener) {
    drop_those_sent_anyway(request);
    run_.emplace(std::move(request), &listener);
    error_text_[0] = '\0';
    set(CURLOPT_URL, run_->request.url.href().c_str());
    run_->progress = {.started_at = context_.clock.now()};
    set(CURLOPT_TIMEOUT_MS, run_->request.max_download ? 0L : long{timeout_in_milliseconds()});
    set(CURLOPT_FORBID_REUSE, run_->request.keep_alive ? 0L : 1L);
    set(CURLOPT_FRESH_CONNECT, run_->request.needs_new_connection ? 1L : 0L);
    set(CURLOPT_IGNORE_CONTENT_LENGTH, run_->request.ignores_length ? 1L : 0L);
    set_method();
    set_headers();
    set_route();
    set_trust();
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
    const bool needs_http1 =
        !context_.http1_origins.empty() && context_.http1_origins.contains(request.url.origin());
    set(CURLOPT_HTTP_VERSION, long{needs_http1 ? CURL_HTTP_VERSION_1_1 : CURL_HTTP_VERSION_2TLS});
}

void Transfer::set_trust() {
    if (run_->request.ca_file == ca_file_) {
        return;
    }
    ca_file_ = run_->request.ca_file;
    set(CURLOPT_PROXY_CAINFO, ca_file_.empty() ? system_ca_file() : ca_file_.c_str());
    // Nothing is read from this, but libcurl reuses a connection only for the same value.
    set(CURLOPT_CAPATH, ca_file_.empty() ? nullptr : ca_file_.c_str());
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
    run_->traces_cookies = !request.cookies.empty() && !are_secret;
    set(CURLOPT_VERBOSE, 0L);
}

int Transfer::timeout_in_milliseconds() const {
    const auto timeout = std::chrono::ceil<std::chrono::milliseconds>(run_->request.timeout);
    return static_cast<int>(std::min<std::int64_t>(timeout.count(), INT_MAX));
}

}  // namespace amble
