#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/time.hpp"

// A small HTTP server, for the web app, the demo's site and a job's metrics.
namespace amble::serve {

struct Request {
    std::string method;
    /// Percent-decoded, without the query.
    std::string path;
    std::map<std::string, std::string> query;
    /// By name in lower case. The values of a repeated header are joined by ", ".
    std::map<std::string, std::string> headers;
    std::string body;

    /// Both are empty for what is absent.
    std::string_view header(const std::string& name) const;
    std::string_view parameter(const std::string& name) const;
};

struct Response {
    int status = 200;
    std::string type = "text/plain; charset=utf-8";
    std::string body;
    std::vector<std::pair<std::string, std::string>> headers;
    /// If set, the body is this file's contents, which may be large.
    std::shared_ptr<const Descriptor> file;
};

/// Both functions are called from several threads at once.
struct Service {
    std::function<Response(const Request&)> answer;
    /// May turn a request away before its body is read. Optional.
    std::function<std::optional<Response>(const Request&)> screen;
};

struct Capacity {
    std::size_t threads = 16;
    /// How long a silent client may keep a thread, and so keep the server from ending.
    Duration patience = 5s;
    Bytes largest_body = mebibytes(1);
};

/// It closes each connection after one request, so the body of a request that was turned away can
/// never be read as another.
class Server {
public:
    explicit Server(const Capacity& capacity = {});
    ~Server();

    /// Port 0 is any that is free. If it fails, `errno` says why, and another may be tried.
    bool bind(const std::string& address, int port);
    int port() const { return port_; }

    /// Starts to answer, on threads of its own, until it is destroyed.
    void start(const Service& service);

private:
    struct Running;

    std::unique_ptr<Running> running_;
    int port_ = 0;
};

}  // namespace amble::serve
