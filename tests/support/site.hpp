#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace amble::test {

/// A request as the server saw it.
struct Hit {
    std::string method;
    std::string path;
    /// The request line and headers, byte for byte.
    std::string head;
    std::string body;
    Time start;
    /// Taken just before the reply is written, so that a measured gap is never too short.
    Time end;

    std::optional<std::string> header(std::string_view name) const;
};

struct Response {
    std::string body;
    int status = 200;
    /// Empty for no Content-Type.
    std::string type = "text/html; charset=utf-8";
    std::vector<std::pair<std::string, std::string>> headers;
    /// Before the first byte, and between the body's bytes.
    Duration hold{};
    Duration drip{};
    /// Sent instead of all the above, and then the connection is closed.
    std::optional<std::string> raw;
};

/// An HTML page with these links, and words that no other page has.
Response page(const std::vector<std::string>& links = {}, std::string_view head = {});
Response plain(std::string text);
Response redirect(std::string to, int status = 301);

/// An HTTP/1.1 server on a loopback address of its own, which records what it is asked.
class Site {
public:
    using Handler = std::function<Response(const Hit&)>;
    using Routes = std::map<std::string, Response>;

    /// The route "*" answers every other path but /robots.txt. The rest is 404.
    explicit Site(const Routes& routes = {}, std::string address = {}, int port = 0);
    Site(const Site&) = delete;
    Site& operator=(const Site&) = delete;
    ~Site();

    void route(const std::string& path, Response response);
    /// Handlers run one at a time.
    void handle(const std::string& path, Handler handler);
    /// Gives these responses in turn; the last repeats.
    void script(const std::string& path, std::vector<Response> responses);

    const std::string& address() const;
    int port() const;
    /// Such as "http://127.9.0.1:4321/path".
    std::string url(std::string_view path = "") const;

    std::vector<Hit> hits() const;
    std::vector<Hit> hits_to(std::string_view path) const;
    std::vector<std::string> paths() const;
    /// `paths()` without /robots.txt.
    std::vector<std::string> pages() const;
    /// Without sitemaps too.
    std::vector<std::string> only_pages() const;
    void forget_hits();

private:
    class Server;

    std::unique_ptr<Server> server_;
};

/// The shortest time from the end of one hit to the start of the next. Throws with fewer than two.
Duration shortest_gap(const std::vector<Hit>& hits);

}  // namespace amble::test
