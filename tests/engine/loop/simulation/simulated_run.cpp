#include "engine/loop/simulation/simulated_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "engine/gate/profiles.hpp"
#include "engine/settings/common_options.hpp"

namespace amble::test {
namespace {

Config config_of(const SimulatedRun::Flags& flags) {
    const OptionGroups options = option::common();
    Layer given;
    for (const auto& [name, text] : flags) {
        const Option* known = find_option(options, name);
        given.general[known].push_back(make_value(*known, text, "--" + name));
    }
    return Config({given});
}

}  // namespace

class SimulatedRun::Fetch final : public Task {
public:
    Fetch(SimulatedRun& run, Request request) : Task(std::move(request)), run_(run) {}

    void answered(Reply& reply) override {
        if (!reply.will_retry) {
            run_.results_[request().url.href()] = reply.outcome_text();
        }
    }
    void refused(const Refusal& refusal) override {
        run_.results_[request().url.href()] = refusal.detail;
    }

private:
    SimulatedRun& run_;
};

SimulatedRun::SimulatedRun() {
    // The pace that a user's jobs share must not get virtual times.
    for (const char* variable : {"XDG_STATE_HOME", "XDG_CONFIG_HOME"}) {
        setenv(variable, folder_.path().c_str(), 1);  // NOLINT(concurrency-mt-unsafe): one thread.
    }
}

IpAddress SimulatedRun::address(int number) {
    return IpAddress::parse(fmt::format("127.1.{}.{}", number / 250, (number % 250) + 1)).value();
}

std::string SimulatedRun::add_site(int pages, std::vector<IpAddress> addresses) {
    const std::string host = fmt::format("s{}.test", starts_.size());
    if (addresses.empty()) {
        addresses = {address(static_cast<int>(starts_.size()))};
    }
    internet.names[host] = std::move(addresses);
    starts_.push_back(Start::parse(fmt::format("http://{}/", host)).value());
    for (int page = 0; page < pages; ++page) {
        requests_.push_back({.url = Url::parse(fmt::format("http://{}/{}", host, page)).value()});
    }
    return host;
}

void SimulatedRun::embed(const std::string& url) {
    requests_.push_back({.url = Url::parse(url).value(), .purpose = "asset"});
}

RunTotals SimulatedRun::run(const Flags& flags) {
    Flags all = flags;
    all.insert({{"allow-net", "127.0.0.0/8"}, {"dns-server", "127.0.0.1"}});
    const Settings settings =
        read_settings(config_of(all), {{"site", profiles::site, profiles::site}}, starts_);
    const auto network = [this](EventLoop& loop, const Settings&) {
        return std::make_unique<SimulatedNetwork>(
            loop, internet, [this]() -> ThreadPool& { return engine_->thread_pool(); });
    };
    Engine engine(settings, *workspace_, *this, nullptr, {.transport = network, .seed = 1});
    engine_ = &engine;
    queues_.clear();
    for (const Request& request : requests_) {
        if (!results_.contains(request.url.href())) {
            const SiteId site = engine.sites().id_of(request.url.host());
            queues_[site].push_back(request);
            engine.want(site);
        }
    }
    const std::atomic<bool> interrupt = false;
    return engine.run(*this, interrupt);
}

void SimulatedRun::refill(SiteId site) {
    if (std::deque<Request>& queue = queues_[site]; !queue.empty()) {
        engine_->submit(std::make_unique<Fetch>(*this, std::move(queue.front())));
        queue.pop_front();
        engine_->want(site);
    }
}

std::map<std::string, int> SimulatedRun::results() const {
    std::map<std::string, int> counts;
    for (const auto& [url, result] : results_) {
        ++counts[result];
    }
    return counts;
}

bool SimulatedRun::was_waiting_for(std::string_view words) const {
    return std::ranges::any_of(waits_,
                               [&](const std::string& wait) { return wait.contains(words); });
}

}  // namespace amble::test
