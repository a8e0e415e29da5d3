#pragma once

#include <nlohmann/json.hpp>

#include <atomic>
#include <mutex>

#include "cluster/control/status.hpp"

namespace amble::ui {

/// The app's way to a cluster's database, for any thread. Methods throw `Failure`.
class ClusterLink {
public:
    using Work = std::function<nlohmann::json(pg::Connection&)>;

    /// Throws unless the database holds a job. `closing` cuts short any wait for it.
    ClusterLink(pg::Address address, const std::atomic<bool>& closing);

    nlohmann::json ask(const Work& work);
    /// For what the page asks again and again. A slow answer is given again for a while, so that
    /// an open tab keeps the database busy a tenth of the time at most.
    nlohmann::json ask_sparingly(const std::string& question, const Work& work);
    cluster::ClusterStatus status();

private:
    struct Remembered {
        nlohmann::json answer;
        Time until;
    };

    pg::Connection connect() const;

    pg::Address address_;
    const std::atomic<bool>& closing_;
    Clock clock_;

    std::mutex mutex_;
    std::vector<pg::Connection> idle_;
    StringMap<Remembered> remembered_;

    std::mutex reading_status_;
    cluster::StatusReader status_reader_;
};

}  // namespace amble::ui
