#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "engine/net/curl_handles.hpp"
#include "jobs/watch/notify/message.hpp"

namespace amble::notify {

/// One blocking libcurl transfer, with what webhooks and mail have in common: the deadline,
/// verified TLS, no proxy from the environment, no redirects.
class Transport {
public:
    explicit Transport(const DeliveryOptions& options);
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;

    template <class Value>
    void set(CURLoption option, Value value) {
        curl_easy_setopt(easy_.get(), option, value);
    }

    CURL* handle() const { return easy_.get(); }
    /// Has the job's own resolver find the receiver, if it has one.
    Result<> look_up(std::string_view host, std::uint16_t port);
    CURLcode perform();
    /// The last HTTP or SMTP status, or 0.
    long status() const;
    /// Why `perform` failed. Of the URL it names at most the host and port.
    Error explain(CURLcode result) const;

private:
    static int on_progress(void* self, curl_off_t /*unused*/, curl_off_t /*unused*/,
                           curl_off_t /*unused*/, curl_off_t /*unused*/);

    const DeliveryOptions& options_;
    std::array<char, CURL_ERROR_SIZE> error_text_{};
    StringList addresses_;
    EasyHandle easy_;
};

}  // namespace amble::notify
