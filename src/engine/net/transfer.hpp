#pragma once

#include <array>

#include "engine/net/curl_handles.hpp"
#include "engine/net/download_limits.hpp"
#include "engine/net/fetcher.hpp"

namespace amble {

/// One libcurl easy handle and the request that it is carrying. Handles are reused.
class Transfer {
public:
    /// `large_downloads` is how many are under way, which all transfers count in.
    Transfer(const Clock& clock, int& large_downloads);
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    void prepare(HttpRequest request, FetchListener& listener);
    HttpResponse finish(CURLcode result);

    CURL* handle() const { return easy_.get(); }
    FetchListener& listener() const { return *run_->listener; }

    /// For a request that may be a download, whose end libcurl cannot be told in advance. Nothing
    /// for any other.
    std::optional<Time> deadline() const;
    /// Whether it is a large download that has been stopped until another ends.
    bool is_waiting() const { return run_->is_waiting; }
    void go_on();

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
    void set_method();
    void set_headers();
    void set_route();
    void set_cookies();

    static int on_new_socket(void* self, curl_socket_t socket, curlsocktype /*purpose*/);
    static int on_send(void* self, char* /*peer*/, char* /*local*/, int /*port*/, int /*from*/);
    static int on_trace(CURL* /*easy*/, curl_infotype type, char* data, std::size_t size,
                        void* self);
    static std::size_t on_header(char* data, std::size_t /*one*/, std::size_t size, void* self);
    static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, void* self);
    bool take_header_line(std::string_view line);
    bool must_wait();
    bool take_body(std::string_view piece);

    std::optional<std::uint64_t> announced_length() const;
    std::optional<TlsDetails> tls_details() const;
    Duration time_to_first_byte() const;
    Cookies cookies_held() const;

    const Clock& clock_;
    int& large_downloads_;
    std::optional<Run> run_;
    std::array<char, CURL_ERROR_SIZE> error_text_{};
    std::string ca_file_;
    EasyHandle easy_;
};

}  // namespace amble
