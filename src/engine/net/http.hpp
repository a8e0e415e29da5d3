#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "engine/net/cookie.hpp"
#include "engine/net/ip_address.hpp"
#include "engine/net/response_head.hpp"
#include "engine/net/tls_details.hpp"
#include "formats/url/url.hpp"

namespace amble {

struct Header {
    std::string name;
    std::string value;
};

/// Whether `value` can stand in a header without ending it.
bool is_safe_header_value(std::string_view value);
/// Reads "Name: value". The error does not repeat the value, which may be a secret.
Result<Header> parse_header(std::string_view line);
/// The Authorization header for "USER:PASSWORD".
Header basic_authorization(std::string_view credentials);

struct HttpRequest {
    Url url;
    std::string method = "GET";
    std::vector<Header> headers;
    /// Sent, but left out of `HttpResponse::request_head`.
    std::vector<Header> secret_headers;
    /// Those that suit the URL are sent. One of a Cookie header takes its namesake's place.
    Cookies cookies;
    /// Leaves every cookie out of `HttpResponse::request_head`.
    bool has_secret_cookies = false;
    std::string body;
    /// Where to connect. Required unless there is a proxy.
    std::optional<IpAddress> address;
    std::string proxy;
    /// Trusted instead of the system's authorities, if given.
    std::string ca_file;
    Duration timeout = 20s;
    /// If set, it also times out when no head has come this long after its start.
    std::optional<Duration> head_timeout;
    Bytes max_body = Bytes::unlimited();
    /// If set, a success that is not HTML is a download: see download_limits.hpp.
    std::optional<Bytes> max_download;
    /// Whether the next request will come soon enough for the connection to be worth keeping.
    bool keep_alive = true;
    bool wants_tls_details = false;
    /// For a try after a connection died: the others that lie idle may be dead too.
    bool needs_new_connection = false;
    /// Reads the body until the server closes the connection, whatever its Content-Length says.
    bool ignores_length = false;

    bool only_reads() const { return method == "GET" || method == "HEAD"; }
};

/// For `HttpResponse::request_head`. `cookie_line` is the Cookie header that went out, with its
/// CRLF, or empty if `HttpRequest::cookies` added nothing.
std::string head_as_sent(const HttpRequest& request, std::string_view cookie_line);

/// Why a body is not all there.
enum class Cut { none, length, time, disconnect, unwanted };

struct FetchError {
    enum class Kind { dns, connect, tls, timeout, broken, stopped };

    /// What the engine needs in order to choose its next step.
    enum class Reason {
        other,
        /// The address answered, but nothing listens there.
        refused,
        /// Connecting failed in any other way, short of a timeout.
        unreachable,
        /// The proxy itself took no connection.
        proxy,
        /// An HTTP/2 server turned the request away, and wants it sent again: it is closing the
        /// connection, refused the stream, or requires HTTP/1.1, which the next try will use.
        unprocessed,
    };

    Kind kind;
    std::string cause;
    Reason reason = Reason::other;
    /// Where the certificate that the server's chain lacks is published, if it says so.
    std::string issuer_url;
};

struct HttpResponse {
    /// The request line and headers that were sent, as HTTP/1.1 has them, and any body.
    std::string request_head;
    /// Has no status if there was no answer.
    ResponseHead head;
    /// Without chunk framing, and still content-encoded.
    std::string body;
    Cut cut = Cut::none;
    std::optional<FetchError> error;
    /// Whether the try had a connection to the site, new or reused.
    bool was_connected = false;
    /// Head and body as received, with any that was then thrown away.
    Bytes received;
    /// From sending the request, so without the time that connecting took.
    std::optional<Duration> first_byte;
    /// If they were asked for.
    std::optional<TlsDetails> tls;
    CookieChanges cookie_changes;
};

}  // namespace amble
