#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <set>

#include "support/process.hpp"
#include "support/site.hpp"

namespace amble::test {

/// Hosts that link to each other. One link leads to each page, so a lost link is a lost page.
class Web {
public:
    struct Host {
        std::string name;
        /// Hosts with the same number are served from one address.
        std::size_t server = 0;
    };

    /// s0.test, s1.test and so on, dealt out to the servers in turn.
    static std::vector<Host> hosts(std::size_t count, std::size_t servers);

    /// Each host has a home page, `branches` pages below it, and as many that other hosts link to.
    /// The servers' addresses begin with `network`.
    Web(std::vector<Host> hosts, std::size_t branches, std::string_view network = "127.8.0.");
    Web(const Web&) = delete;
    Web& operator=(const Web&) = delete;
    ~Web() { release(); }

    /// The start URL, and the flags that lead a worker to the servers.
    Arguments flags() const;
    std::string url(std::size_t host, std::string_view path) const;
    std::set<std::string> urls() const;
    Site& server(std::size_t number) { return servers_.at(number); }

    /// While it is held, pages get no answer.
    void hold() { is_held_ = true; }
    void release() { is_held_ = false; }
    /// Gives a page a new version, which links to one more page. Not while workers run.
    void grow(const std::string& from, const std::string& to);

    /// With the whole URL as their path, and without those for robots.txt.
    std::vector<Hit> page_hits() const;
    void forget_hits();
    /// The most requests to any one domain or address that came sooner than `gap` after another.
    std::size_t most_strays(Duration gap) const;

private:
    Response answer(const Hit& hit) const;

    std::vector<Host> hosts_;
    std::map<std::string, std::vector<std::string>> links_;
    mutable std::mutex mutex_;
    std::atomic<bool> is_held_ = false;
    std::deque<Site> servers_;
};

}  // namespace amble::test
