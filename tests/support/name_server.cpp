#include "support/name_server.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <stdexcept>

namespace amble::test {

NameServer::NameServer(std::map<std::string, std::string> names)
    : names_(std::move(names)), socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in place{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof place;
    auto* generic = reinterpret_cast<sockaddr*>(&place);
    if (bind(socket_.get(), generic, size) != 0 ||
        getsockname(socket_.get(), generic, &size) != 0) {
        throw std::runtime_error("the name server cannot listen");
    }
    address_ = "127.0.0.1:" + std::to_string(ntohs(place.sin_port));
    thread_ = std::jthread([this] { serve(); });
}

NameServer::~NameServer() {
    shutdown(socket_.get(), SHUT_RD);
}

void NameServer::serve() const {
    std::string query(512, '\0');
    sockaddr client{};
    socklen_t size = sizeof client;
    for (ssize_t got = 0;
         (got = recvfrom(socket_.get(), query.data(), query.size(), 0, &client, &size)) > 0;) {
        const std::string reply = reply_to({query.data(), static_cast<std::size_t>(got)});
        sendto(socket_.get(), reply.data(), reply.size(), 0, &client, size);
    }
}

/// RFC 1035 section 4.1.
std::string NameServer::reply_to(std::string_view query) const {
    using namespace std::string_view_literals;
    std::string name;
    std::size_t at = 12;
    for (std::size_t length = 0; (length = static_cast<unsigned char>(query[at])) != 0;
         at += length + 1) {
        name.append(name.empty() ? "" : ".").append(query.substr(at + 1, length));
    }
    const auto known = names_.find(name);
    Code code = code_;
    if (code == Code::ok && !name.empty() && known == names_.end()) {
        code = name.contains("flaky") ? Code::failure : Code::no_such_name;
    }
    const bool has_record =
        code == Code::ok && known != names_.end() && query.substr(at + 1, 2) == "\0\1"sv;
    std::string reply(query.substr(0, at + 5));
    reply.replace(2, 10, "\x81\x80\0\1\0\0\0\0\0\0"sv);
    reply[3] = static_cast<char>(reply[3] | static_cast<char>(code));
    if (has_record) {
        reply[7] = 1;
        const in_addr_t address = inet_addr(known->second.c_str());
        reply.append("\xc0\x0c\0\1\0\1\0\0\1\0\0\4"sv);
        reply.append(reinterpret_cast<const char*>(&address), sizeof address);
    }
    return reply;
}

}  // namespace amble::test
