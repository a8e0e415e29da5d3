#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/render/renderer.hpp"

namespace amble::render {

/// Options for the Chromium on PATH, with a deadline that a busy machine does not reach.
Options test_options();

Url url_of(std::string_view reference);
/// `html` as the page at `reference`, which is resolved against http://site.test/.
Document page_of(std::string html, std::string_view reference = "/");

/// A renderer whose fetcher is a table of files. Nothing is sent anywhere.
class Rig {
public:
    using Handler = std::function<void(const BrowserRequest&, const std::shared_ptr<Reply>&)>;

    explicit Rig(Options options = test_options());

    /// Any path without a route is a 404.
    void route(const std::string& path, Handler handler) { routes_[path] = std::move(handler); }
    void serve(const std::string& path, std::string type, std::string body,
               std::vector<Header> headers = {}, int status = 200);

    /// The result appears when the page is done.
    std::shared_ptr<std::optional<Result<Rendering>>> start(Document document);
    Rendering render(Document document);
    Rendering render(std::string html) { return render(page_of(std::move(html))); }

    /// Throws if `condition` does not come true in two minutes.
    void run_until(const std::function<bool()>& condition);
    void run_for(Duration duration);

    std::vector<std::string> asked_paths() const;

    EventLoop loop;
    std::optional<Renderer> renderer;
    /// What has reached the fetcher.
    std::vector<BrowserRequest> asked;

private:
    std::map<std::string, Handler> routes_;
};

/// What became of the page's first request for `path`.
std::optional<RequestOutcome> fate_of(const Rendering& rendering, std::string_view path);
std::vector<std::string> messages_of(const Rendering& rendering);

/// The other processes in this program's private network, so those that it started, whose command
/// lines contain `text`.
std::vector<pid_t> started_processes(std::string_view text = {});

}  // namespace amble::render
