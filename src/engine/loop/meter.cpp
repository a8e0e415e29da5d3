#include "engine/loop/meter.hpp"

#include <algorithm>

namespace amble {
namespace {

constexpr std::size_t most_recent_hosts = 10;
constexpr Duration rates_are_over = 30s;
/// At a slow pace that time stretches, so that it always holds a few requests.
constexpr std::size_t fewest_rate_samples = 10;
/// A request's own archive record, and the rows for it.
constexpr Bytes stored_beside_a_response = kilobytes(1);

std::size_t response_class_of(std::optional<int> status) {
    return status ? static_cast<std::size_t>(std::clamp(*status / 100, 2, 5) - 1) : 0;
}

}  // namespace

void Meter::note(std::string_view host, const Reply& reply, bool reads_robots) {
    ++status_.requests;
    ++status_.responses.at(response_class_of(reply.status()));
    status_.received += reply.http.received;
    stored_ += stored_beside_a_response + (reply.place ? reply.place->size : Bytes());
    if (reply.is_success() && !reads_robots) {
        successes_size_ += reply.http.received;
        status_.average_size = {successes_size_.count / ++successes_};
    }
    if (recent_.empty() || recent_.front().host.host != host) {
        std::erase_if(recent_, [host](const Seen& seen) { return seen.host.host == host; });
        recent_.push_front({reply.site, {.host = std::string(host)}});
        recent_.resize(std::min(recent_.size(), most_recent_hosts));
    }
    recent_.front().host.at = reply.ended_at;
    recent_.front().host.status = reply.status();
}

void Meter::read(const Progress& progress, const Sites& sites, const Gate& gate, Time now) {
    status_.set_inactive(control::State::running, "");
    status_.pages = progress.done;
    status_.queued = progress.queued;
    status_.failed = progress.failed;
    status_.open = progress.open;
    status_.sites = sites.size();
    status_.recent_hosts.clear();
    for (const Seen& seen : recent_) {
        control::RecentHost& host = status_.recent_hosts.emplace_back(seen.host);
        host.pages = sites.row(seen.site).pages;
        host.queued = sites.row(seen.site).queued;
        host.gap = gate.pace(seen.site).least_gap();
    }
    measure_rates(now);
    estimate(progress);
}

void Meter::measure_rates(Time now) {
    if (samples_.empty() || samples_.back().requests != status_.requests) {
        samples_.push_back({now, status_.pages, status_.requests, status_.received});
    }
    while (samples_.size() > fewest_rate_samples && now - samples_.front().at > rates_are_over) {
        samples_.pop_front();
    }
    const Sample& oldest = samples_.front();
    const auto rate = [seconds = to_seconds(now - oldest.at)](std::uint64_t from,
                                                              std::uint64_t to) {
        return seconds > 0 && to > from ? static_cast<double>(to - from) / seconds : 0;
    };
    status_.pages_per_second = rate(oldest.pages, status_.pages);
    status_.requests_per_second = rate(oldest.requests, status_.requests);
    status_.bytes_per_second = rate(oldest.received.count, status_.received.count);
}

void Meter::estimate(const Progress& progress) {
    pages_before_ = std::min(pages_before_.value_or(status_.pages), status_.pages);
    if (const std::uint64_t pages = status_.pages - *pages_before_; pages > 0) {
        status_.disk_needed = Bytes{stored_.count / pages} * status_.queued;
    } else if (status_.queued == 0) {
        status_.disk_needed = {};
    }
    if (status_.pages_per_second == 0 || status_.queued == 0) {
        return;
    }
    double seconds = static_cast<double>(status_.queued) / status_.pages_per_second;
    // A gap that has just grown does not show in the rate yet.
    for (const control::RecentHost& host : status_.recent_hosts) {
        // Under a limit on pages, the other sites may fill it first.
        const bool is_all_due = status_.sites == 1 || host.queued < status_.queued;
        const std::uint64_t pages = is_all_due ? std::min(host.queued, status_.queued) : 0;
        seconds = std::max(seconds, static_cast<double>(pages) * to_seconds(host.gap));
    }
    seconds = std::min({seconds, to_seconds(progress.most_left), 1e9});
    status_.time_left =
        std::chrono::ceil<std::chrono::seconds>(std::chrono::duration<double>(seconds));
}

}  // namespace amble
