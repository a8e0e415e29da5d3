#include "http2_server.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>

namespace amble::test {
namespace {

// RFC 9113 sections 6 and 7.
enum FrameType : std::uint8_t {
    headers_frame = 1,
    reset_frame = 3,
    settings_frame = 4,
    go_away_frame = 7
};
constexpr std::uint32_t refused_stream = 7;
constexpr std::uint32_t http1_required = 13;

std::string four_bytes(std::uint32_t number) {
    const std::uint32_t ordered = htonl(number);
    return {reinterpret_cast<const char*>(&ordered), sizeof ordered};
}

std::string frame(FrameType type, char flags, std::string_view stream, const std::string& payload) {
    return four_bytes(static_cast<std::uint32_t>(payload.size())).substr(1) +
           static_cast<char>(type) + flags + std::string(stream) + payload;
}

/// Empty if the connection ends first.
std::string read_exactly(SSL& connection, std::size_t size) {
    std::string data(size, '\0');
    for (std::size_t done = 0, got = 0; done < size; done += got) {
        if (SSL_read_ex(&connection, &data[done], size - done, &got) != 1) {
            return {};
        }
    }
    return data;
}

void write_all(SSL& connection, std::string_view data) {
    SSL_write(&connection, data.data(), static_cast<int>(data.size()));
}

int choose_protocol(SSL* /*ssl*/, const unsigned char** chosen, unsigned char* size,
                    const unsigned char* offered, unsigned /*offered_size*/, void* /*own*/) {
    *size = offered[0];
    *chosen = offered + 1;
    return SSL_TLSEXT_ERR_OK;
}

}  // namespace

Http2Server::Http2Server(const Chain& chain, std::vector<Act> script)
    : script_(std::move(script)),
      context_(SSL_CTX_new(TLS_server_method())),
      listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    SSL_CTX_use_certificate_chain_file(context_.get(), chain.whole().c_str());
    SSL_CTX_use_PrivateKey_file(context_.get(), chain.key().c_str(), SSL_FILETYPE_PEM);
    SSL_CTX_set_alpn_select_cb(context_.get(), choose_protocol, nullptr);
    const int yes = 1;
    setsockopt(listener_.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    const sockaddr_in place{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    if (listener_.get() < 0 ||
        bind(listener_.get(), reinterpret_cast<const sockaddr*>(&place), sizeof place) != 0 ||
        listen(listener_.get(), 8) != 0) {
        throw Failure(system_error("serve HTTP/2", errno));
    }
    thread_ = std::jthread([this] {
        std::vector<std::jthread> peers;
        while (Descriptor next{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
            ++connections_;
            peers.emplace_back([this, peer = std::move(next)] {
                const Handle<SSL, SSL_free> connection(SSL_new(context_.get()));
                SSL_set_fd(connection.get(), peer.get());
                serve(*connection);
            });
        }
    });
}

Http2Server::~Http2Server() {
    shutdown(listener_.get(), SHUT_RDWR);
}

void Http2Server::serve(SSL& connection) {
    constexpr std::string_view preface = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
    if (SSL_accept(&connection) != 1) {
        return;
    }
    std::string head = read_exactly(connection, preface.size());
    if (head == preface) {
        serve_http2(connection);
        return;
    }
    for (std::string more = head; !more.empty() && !head.ends_with("\r\n\r\n"); head += more) {
        more = read_exactly(connection, 1);
    }
    ++requests_;
    write_all(connection, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
}

void Http2Server::serve_http2(SSL& connection) {
    const std::string none = four_bytes(0);
    write_all(connection, frame(settings_frame, 0, none, "") + frame(settings_frame, 1, none, ""));
    std::string last_answered = none;
    for (std::string head; !(head = read_exactly(connection, 9)).empty();) {
        read_exactly(connection, (std::size_t{static_cast<unsigned char>(head[1])} << 8U) +
                                     static_cast<unsigned char>(head[2]));
        if (head[3] != headers_frame) {
            continue;
        }
        const std::string stream = head.substr(5);
        const Act act =
            script_[std::min(static_cast<std::size_t>(requests_++), script_.size() - 1)];
        if (act == Act::answer) {
            // ":status: 200", which ends both the headers and the stream.
            write_all(connection, frame(headers_frame, 5, stream, "\x88"));
            last_answered = stream;
        } else if (act == Act::refuse_stream || act == Act::require_http1) {
            const std::uint32_t code = act == Act::refuse_stream ? refused_stream : http1_required;
            write_all(connection, frame(reset_frame, 0, stream, four_bytes(code)));
        } else if (act == Act::drop) {
            return;
        } else {
            const std::uint32_t code = act == Act::go_away ? 0 : http1_required;
            write_all(connection, frame(go_away_frame, 0, none, last_answered + four_bytes(code)));
        }
    }
}

}  // namespace amble::test
