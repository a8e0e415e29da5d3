#include "cluster/worker/faults/web.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace amble::test {
namespace {

std::string url_of(const Hit& hit) {
    return "http://" + hit.header("Host").value() + hit.path;
}

std::string domain_of(const Hit& hit) {
    const std::string host = hit.header("Host").value();
    const std::string name = host.substr(0, host.find(".test"));
    return name.substr(name.rfind('.') + 1);
}

/// The fewest hits that must be left out for the rest to keep the gap.
std::size_t strays_among(std::vector<Hit> hits, Duration gap) {
    std::ranges::sort(hits, {}, &Hit::end);
    std::size_t strays = 0;
    Time free_from;
    for (const Hit& hit : hits) {
        if (hit.start < free_from) {
            ++strays;
        } else {
            free_from = hit.end + gap;
        }
    }
    return strays;
}

}  // namespace

std::vector<Web::Host> Web::hosts(std::size_t count, std::size_t servers) {
    std::vector<Host> all;
    all.reserve(count);
    for (std::size_t number = 0; number < count; ++number) {
        all.push_back({fmt::format("s{}.test", number), number % servers});
    }
    return all;
}

Web::Web(std::vector<Host> hosts, std::size_t branches, std::string_view network)
    : hosts_(std::move(hosts)) {
    while (servers_.size() <= std::ranges::max(hosts_, {}, &Host::server).server) {
        servers_.emplace_back(Site::Routes(), fmt::format("{}{}", network, servers_.size() + 1))
            .handle("*", [this](const Hit& hit) { return answer(hit); });
    }
    for (std::size_t host = 0; host < hosts_.size(); ++host) {
        if (host > 0) {
            grow(url(0, "/"), url(host, "/"));
        }
        for (std::size_t number = 0; number < branches; ++number) {
            const std::string branch = url(host, fmt::format("/branch{}", number));
            grow(url(host, "/"), branch);
            grow(branch, url((host + number + 1) % hosts_.size(), fmt::format("/leaf{}", number)));
        }
    }
}

void Web::grow(const std::string& from, const std::string& to) {
    const std::scoped_lock lock(mutex_);
    links_[from].push_back(to);
    links_.try_emplace(to);
}

Response Web::answer(const Hit& hit) const {
    while (is_held_) {
        std::this_thread::sleep_for(10ms);
    }
    const std::scoped_lock lock(mutex_);
    const auto found = links_.find(url_of(hit));
    if (found == links_.end()) {
        return {.status = 404};
    }
    const std::string version = fmt::format("\"{}\"", found->second.size());
    Response response =
        hit.header("If-None-Match") == version ? Response{.status = 304} : page(found->second);
    response.headers = {{"ETag", version}};
    // Long enough for faults to find requests open.
    response.hold = 15ms;
    return response;
}

Arguments Web::flags() const {
    Arguments flags{url(0, "/"), "--allow-net", servers_.front().address() + "/24"};
    for (const Host& host : hosts_) {
        flags.insert(flags.end(), {"--resolve", host.name + "=" + servers_[host.server].address()});
    }
    return flags;
}

std::string Web::url(std::size_t host, std::string_view path) const {
    const Host& at = hosts_.at(host);
    return fmt::format("http://{}:{}{}", at.name, servers_[at.server].port(), path);
}

std::set<std::string> Web::urls() const {
    std::set<std::string> all;
    for (const auto& [url, links] : links_) {
        all.insert(url);
    }
    return all;
}

std::vector<Hit> Web::page_hits() const {
    std::vector<Hit> all;
    for (const Site& server : servers_) {
        for (Hit& hit : server.hits()) {
            if (hit.path != "/robots.txt") {
                hit.path = url_of(hit);
                all.push_back(std::move(hit));
            }
        }
    }
    return all;
}

void Web::forget_hits() {
    std::ranges::for_each(servers_, &Site::forget_hits);
}

std::size_t Web::most_strays(Duration gap) const {
    constexpr Duration longest_address_gap = 250ms;
    std::size_t most = 0;
    std::map<std::string, std::vector<Hit>> by_domain;
    for (const Site& server : servers_) {
        const std::vector<Hit> hits = server.hits();
        most = std::max(most, strays_among(hits, std::min(gap, longest_address_gap)));
        for (const Hit& hit : hits) {
            by_domain[domain_of(hit)].push_back(hit);
        }
    }
    for (const auto& [domain, hits] : by_domain) {
        most = std::max(most, strays_among(hits, gap));
    }
    return most;
}

}  // namespace amble::test
