#include "engine/net/curl_errors.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#include "base/text.hpp"

namespace amble {
namespace {

FetchError::Kind kind_of(CURLcode result) {
    switch (result) {
        case CURLE_OPERATION_TIMEDOUT:
            return FetchError::Kind::timeout;
        case CURLE_COULDNT_CONNECT:
        case CURLE_COULDNT_RESOLVE_PROXY:
        case CURLE_PROXY:
            return FetchError::Kind::connect;
        case CURLE_PEER_FAILED_VERIFICATION:
        case CURLE_SSL_CONNECT_ERROR:
        case CURLE_SSL_CACERT_BADFILE:
            return FetchError::Kind::tls;
        default:
            return FetchError::Kind::broken;
    }
}

std::string in_plain_words(CURLcode result, std::string_view detail) {
    if (result == CURLE_SSL_CONNECT_ERROR && detail.contains("wrong version number")) {
        return "the server does not speak TLS; try http://";
    }
    if (result == CURLE_PEER_FAILED_VERIFICATION &&
        (detail.contains("self-signed") || detail.contains("local issuer"))) {
        return printable(detail) + "; to trust its issuer, use --ca-file";
    }
    if (result == CURLE_UNSUPPORTED_PROTOCOL) {
        return "the reply is not HTTP";
    }
    if (result == CURLE_OUT_OF_MEMORY) {  // libcurl's word for a line past its own limit.
        return "a header is larger than 100 KiB";
    }
    // libcurl would repeat the proxy's password.
    if (detail.empty() || detail.starts_with("Unsupported proxy")) {
        return curl_easy_strerror(result);
    }
    return printable(detail);
}

FetchError::Reason reason_for(CURLcode result, long error_number, const HttpRequest& request) {
    using enum FetchError::Reason;
    if (result != CURLE_COULDNT_CONNECT && result != CURLE_COULDNT_RESOLVE_PROXY) {
        return other;
    }
    if (!request.proxy.empty()) {
        return proxy;
    }
    return error_number == ECONNREFUSED ? refused : unreachable;
}

}  // namespace

FetchError explain_failure(CURLcode result, CURL* easy, std::string_view detail,
                           const HttpRequest& request) {
    const FetchError::Kind kind = kind_of(result);
    if (kind == FetchError::Kind::timeout) {
        return {kind, fmt::format("timed out after {}", format_duration(request.timeout))};
    }
    long error_number = 0;
    curl_easy_getinfo(easy, CURLINFO_OS_ERRNO, &error_number);
    const FetchError::Reason reason = reason_for(result, error_number, request);
    if (result == CURLE_COULDNT_CONNECT && error_number != 0) {
        return {kind,
                fmt::format("cannot connect{}: {}", request.proxy.empty() ? "" : " to the proxy",
                            std::generic_category().message(static_cast<int>(error_number))),
                reason};
    }
    return {kind, in_plain_words(result, detail), reason};
}

}  // namespace amble
