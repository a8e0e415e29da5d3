#include "app/ui/cluster_link.hpp"

#include "cluster/schema/schema.hpp"

namespace amble::ui {
namespace {

constexpr Duration slow_answer = 100ms;
constexpr int rest_per_answer = 9;

}  // namespace

ClusterLink::ClusterLink(pg::Address address, const std::atomic<bool>& closing)
    : address_(std::move(address)), closing_(closing) {
    idle_.push_back(connect());
}

pg::Connection ClusterLink::connect() const {
    pg::Connection connection = cluster::open_existing(
        address_, {.for_silence = 90s, .gives_up = [this] { return closing_.load(); }});
    // Without synchronised scans, the first rows of a table are the same each time.
    connection.run_script(
        "SET statement_timeout = '60s'; SET jit = off; SET plan_cache_mode = force_custom_plan;"
        "SET synchronize_seqscans = off; SET max_parallel_workers_per_gather = 0");
    return connection;
}

nlohmann::json ClusterLink::ask(const Work& work) {
    std::optional<pg::Connection> connection;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
        connection.emplace(std::move(idle_.back()));
        idle_.pop_back();
    }
    try {
        nlohmann::json answer = work(connection ? *connection : connection.emplace(connect()));
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(connection.value()));
        return answer;
    } catch (const pg::Unavailable&) {
        // The others have most likely been cut too.
        const std::scoped_lock lock(mutex_);
        idle_.clear();
        throw;
    }
}

nlohmann::json ClusterLink::ask_sparingly(const std::string& question, const Work& work) {
    const Time start = clock_.now();
    {
        const std::scoped_lock lock(mutex_);
        std::erase_if(remembered_, [start](const auto& old) { return old.second.until <= start; });
        if (const auto known = remembered_.find(question); known != remembered_.end()) {
            return known->second.answer;
        }
    }
    nlohmann::json answer = ask(work);
    if (const Time end = clock_.now(); end - start >= slow_answer) {
        const std::scoped_lock lock(mutex_);
        remembered_[question] = {answer, end + ((end - start) * rest_per_answer)};
    }
    return answer;
}

cluster::ClusterStatus ClusterLink::status() {
    const std::scoped_lock lock(reading_status_);
    cluster::ClusterStatus status;
    ask([&](pg::Connection& connection) {
        status = status_reader_.read(connection);
        return nullptr;
    });
    return status;
}

}  // namespace amble::ui
