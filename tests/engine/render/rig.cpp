#include "engine/render/rig.hpp"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "base/quantity.hpp"
#include "engine/render/find_browser.hpp"

namespace amble::render {

Options test_options() {
    return {.browser = or_throw(find_browser()),
            .user_agent = "Amble/1.0 (+http://bot.test/)",
            .timeout = 60s};
}

Url url_of(std::string_view reference) {
    return Url::parse("http://site.test/").value().resolve(reference).value();
}

Document page_of(std::string html, std::string_view reference) {
    return {.url = url_of(reference), .body = std::move(html), .charset = "UTF-8"};
}

Rig::Rig(Options options) {
    renderer.emplace(loop, std::move(options),
                     [this](const BrowserRequest& request, const std::shared_ptr<Reply>& reply) {
                         asked.push_back(request);
                         const auto route = routes_.find(std::string(request.url.path()));
                         if (route == routes_.end()) {
                             reply->answer({.status = 404});
                         } else {
                             route->second(request, reply);
                         }
                     });
}

void Rig::serve(const std::string& path, std::string type, std::string body,
                std::vector<Header> headers, int status) {
    headers.push_back({"Content-Type", std::move(type)});
    route(path, [status, headers, body = std::move(body)](const auto&, const auto& reply) {
        reply->answer({status, headers, body});
    });
}

std::shared_ptr<std::optional<Result<Rendering>>> Rig::start(Document document) {
    auto outcome = std::make_shared<std::optional<Result<Rendering>>>();
    renderer->render(std::move(document),
                     [outcome](Result<Rendering> result) { *outcome = std::move(result); });
    return outcome;
}

Rendering Rig::render(Document document) {
    const auto outcome = start(std::move(document));
    run_until([&] { return outcome->has_value(); });
    return or_throw(**outcome);
}

void Rig::run_until(const std::function<bool()>& condition) {
    const Time deadline = loop.now() + 2min;
    while (!condition()) {
        if (loop.now() > deadline) {
            throw std::runtime_error("the condition never came true");
        }
        loop.run_once(loop.now() + 50ms);
    }
}

void Rig::run_for(Duration duration) {
    const Time end = loop.now() + duration;
    run_until([&] { return loop.now() >= end; });
}

std::vector<std::string> Rig::asked_paths() const {
    std::vector<std::string> paths(asked.size());
    std::ranges::transform(asked, paths.begin(),
                           [](const auto& request) { return std::string(request.url.path()); });
    return paths;
}

std::optional<RequestOutcome> fate_of(const Rendering& rendering, std::string_view path) {
    for (const RequestRecord& request : rendering.requests) {
        if (request.url.path() == path) {
            return request.fate;
        }
    }
    return std::nullopt;
}

std::vector<std::string> messages_of(const Rendering& rendering) {
    std::vector<std::string> messages(rendering.errors.size());
    std::ranges::transform(rendering.errors, messages.begin(), &ScriptError::message);
    return messages;
}

std::vector<pid_t> started_processes(std::string_view text) {
    const Path our_network = std::filesystem::read_symlink("/proc/self/ns/net");
    std::vector<pid_t> found;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto pid =
            static_cast<pid_t>(parse_unsigned(entry.path().filename().native()).value_or(0));
        std::error_code gone;
        if (pid != 0 && pid != ::getpid() &&
            read_symlink(entry.path() / "ns/net", gone) == our_network &&
            read_file(entry.path() / "cmdline").value_or("").contains(text)) {
            found.push_back(pid);
        }
    }
    return found;
}

}  // namespace amble::render
