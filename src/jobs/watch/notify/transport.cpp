#include "jobs/watch/notify/transport.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "base/text.hpp"
#include "engine/net/resolver.hpp"
#include "jobs/watch/notify/quiet_pipes.hpp"

namespace amble::notify {

Transport::Transport(const DeliveryOptions& options) : options_(options) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    easy_.reset(started == CURLE_OK ? curl_easy_init() : nullptr);
    if (!easy_) {
        throw Failure(cannot_do("cannot set up libcurl"));
    }
    const auto timeout = std::chrono::ceil<std::chrono::milliseconds>(options.timeout);
    set(CURLOPT_TIMEOUT_MS, std::clamp<long>(timeout.count(), 1, INT_MAX));
    set(CURLOPT_ERRORBUFFER, error_text_.data());
    set(CURLOPT_NOSIGNAL, 1L);
    // Both override the environment's, even when empty.
    set(CURLOPT_PROXY, "");
    set(CURLOPT_NOPROXY, "");
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, on_progress);
    set(CURLOPT_XFERINFODATA, this);
    if (!options.ca_file.empty()) {
        set(CURLOPT_CAINFO, options.ca_file.c_str());
        set(CURLOPT_PROXY_CAINFO, options.ca_file.c_str());
        set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
}

int Transport::on_progress(void* self, curl_off_t /*unused*/, curl_off_t /*unused*/,
                           curl_off_t /*unused*/, curl_off_t /*unused*/) {
    const auto& interrupted = static_cast<Transport*>(self)->options_.interrupted;
    return interrupted && interrupted() ? 1 : 0;
}

Result<> Transport::look_up(std::string_view host, std::uint16_t port) {
    const auto is_fixed = [host](const FixedAnswer& answer) { return answer.matches(host); };
    if (is_localhost(host) || IpAddress::parse(host) ||
        (options_.dns_servers.empty() && std::ranges::none_of(options_.fixed_answers, is_fixed))) {
        return {};
    }
    const Lookup lookup = look_up_and_wait(host, options_.fixed_answers, options_.dns_servers);
    if (!lookup) {
        return cannot_do(fmt::format("cannot look it up ({})", lookup.error().cause),
                         "check the address, and --dns-server");
    }
    std::vector<std::string> found;
    for (const IpAddress& one : *lookup) {
        found.push_back(one.is_v4() ? one.to_string() : fmt::format("[{}]", one.to_string()));
    }
    append(addresses_, fmt::format("{}:{}:{}", host, port, fmt::join(found, ",")));
    set(CURLOPT_RESOLVE, addresses_.get());
    return {};
}

CURLcode Transport::perform() {
    const QuietPipes quiet;
    return curl_easy_perform(easy_.get());
}

long Transport::status() const {
    long status = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status;
}

Error Transport::explain(CURLcode result) const {
    const std::string detail =
        printable(error_text_[0] != '\0' ? error_text_.data() : curl_easy_strerror(result));
    const auto failed = [](std::string cause, std::string remedy = {}) {
        return cannot_do(std::move(cause), std::move(remedy)).error();
    };
    switch (result) {
        case CURLE_ABORTED_BY_CALLBACK:
            return failed("interrupted");
        case CURLE_OPERATION_TIMEDOUT:
            return failed(fmt::format("timed out after {}", format_duration(options_.timeout)));
        case CURLE_COULDNT_RESOLVE_HOST:
        case CURLE_COULDNT_CONNECT:
            return failed(fmt::format("cannot connect ({})", detail),
                          "check the address, and that the server is up");
        case CURLE_PEER_FAILED_VERIFICATION:
            return failed(fmt::format("its certificate is not trusted ({})", detail),
                          "check the host name, or give the issuer's certificate with --ca-file");
        case CURLE_URL_MALFORMAT:
        case CURLE_UNSUPPORTED_PROTOCOL:
        case CURLE_COULDNT_RESOLVE_PROXY:
            return failed(curl_easy_strerror(result));  // The detail can quote a whole URL.
        default:
            return failed(detail);
    }
}

}  // namespace amble::notify
