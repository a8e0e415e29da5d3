#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>

#include "engine/net/curl_handles.hpp"
#include "engine/net/download_limits.hpp"
#include "engine/net/fetch_listener.hpp"
#include "engine/net/tls_client.hpp"

namespace amble {

/// What the transfers of all threads share.
struct TransferCommons {
    TlsClient tls;
    /// How many are under way.
    std::atomic<int> large_downloads = 0;
};

/// What the transfers of one thread share.
struct TransferContext {
    TransferCommons& commons;
    const Clock& clock;
    /// A large download has been stopped until another ends.
    std::function<void()> began_waiting;
    /// Those that have refused HTTP/2.
    StringSet http1_origins;
};

/// One libcurl easy handle and the request that it is carrying. Handles are reused.
class Transfer {
public:
    explicit Transfer(TransferContext& context);
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    void prepare(HttpRequest request, FetchListener& listener);
    HttpResponse finish(CURLcode result);

    CURL* handle() const { return easy_.get(); }
    FetchListener& listener() const { return *run_->listener; }

    /// Where libcurl cannot be told the end in advance: for a request that may be a download, or
    /// that has a time for its head.
    std::optional<Time> deadline() const;
    /// Whether it is a large download that has been stopped until another ends.
    bool is_waiting() const { return run_->is_waiting; }
    void go_on();
    /// Takes back the wish for the body. True if some has come, so that the transfer is to end.
    bool drop_body();

private:
    /// The state that is reset for each request.
    struct Run {
        HttpRequest request;
        FetchListener* listener;
        StringList header_list;
        StringList connect_to;
        std::string cookie_line;
        std::string raw_head;
        HttpResponse response;
        std::optional<FetchError> stopped_for;
        std::shared_ptr<TlsConnection> tls;
        bool awaits_proxy_handshake = false;
        bool traces_cookies = false;
        bool is_http2 = false;
        bool was_sent = false;
        bool wants_body = true;
        DownloadProgress progress;
        bool is_download = false;
        bool is_large = false;
        bool is_waiting = false;
    };

    template <class Value>
    void set(CURLoption option, Value value) {
        curl_easy_setopt(handle(), option, value);
    }
    // Setting a request up: transfer_options.cpp.
    int timeout_in_milliseconds() const;
    void set_method();
    void set_headers();
    void set_route();
    void set_trust();
    void set_cookies();

    static int on_new_socket(void* self, curl_socket_t socket, curlsocktype /*purpose*/);
    static CURLcode on_new_tls(CURL* /*easy*/, void* context, void* self);
    static int on_send(void* self, char* /*peer*/, char* /*local*/, int /*port*/, int /*from*/);
    static int on_trace(CURL* /*easy*/, curl_infotype type, char* data, std::size_t size,
                        void* self);
    static std::size_t on_header(char* data, std::size_t /*one*/, std::size_t size, void* self);
    static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, void* self);
    void refuse_second_send();
    bool take_header_line(std::string_view line);
    bool must_wait();
    bool take_body(std::string_view piece);

    FetchError failure(CURLcode result);
    bool was_turned_away(CURLcode result) const;
    std::optional<std::uint64_t> announced_length() const;
    std::optional<TlsDetails> tls_details() const;
    Duration time_to_first_byte() const;
    Cookies cookies_held() const;

    TransferContext& context_;
    std::optional<Run> run_;
    std::array<char, CURL_ERROR_SIZE> error_text_{};
    std::string ca_file_;
    EasyHandle easy_;
};

}  // namespace amble
