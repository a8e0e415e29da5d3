#pragma once

#include <fmt/core.h>

#include <csignal>

#include "base/text.hpp"
#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {

/// `amble ui` on a folder of its own. The jobs that it started are stopped at the end.
class RunningApp {
public:
    RunningApp() { open(); }
    RunningApp(const RunningApp&) = delete;
    RunningApp& operator=(const RunningApp&) = delete;
    ~RunningApp() {
        amble.shell(R"(for job in work.amble/*/; do "$AMBLE" stop --dir "$job"; done)");
    }

    void open() {
        process_ = amble.start({"ui"});
        wait_until([this] { return process_->out().ends_with('\n'); });
        url_ = trim(process_->out());
    }

    Finished close() {
        process_->signal(SIGINT);
        return process_->wait();
    }

    const std::string& url() const { return url_; }
    std::string origin() const { return url_.substr(0, url_.find("/?")); }
    std::string token() const { return url_.substr(url_.find('=') + 1); }
    Path workspace(const std::string& name) const { return amble.workspace() / name; }

    /// Runs a command in a terminal, on one of the app's workspaces.
    Finished typed(Arguments arguments, const std::string& name) const {
        arguments.insert(arguments.end(), {"--dir", workspace(name)});
        return amble.call(std::move(arguments));
    }

    std::string state_of(const std::string& name) const {
        return Json::parse(typed({"status", "--json"}, name).out).at("state");
    }

    Amble amble;

private:
    std::unique_ptr<Process> process_;
    std::string url_;
};

/// A home page with more links than a test will wait for.
inline Site::Routes endless_routes() {
    std::vector<std::string> links(500);
    for (std::size_t i = 0; i < links.size(); ++i) {
        links[i] = fmt::format("/story-{}", i);
    }
    return {{"/", page(links)}, {"*", page()}};
}

}  // namespace amble::test
