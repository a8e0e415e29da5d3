#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/gate/gate.hpp"
#include "engine/gate/pace.hpp"
#include "engine/loop/congestion_window.hpp"
#include "engine/loop/cookie_keeper.hpp"
#include "engine/loop/coordinator.hpp"
#include "engine/loop/task.hpp"
#include "engine/net/fetcher.hpp"
#include "engine/settings/settings.hpp"

namespace amble {

/// The Retry-After that must be obeyed, if any. RFC 9110 gives it a meaning on a redirect and a 413
/// too, and sites send it with their other refusals. Some caches put one on all that they make up,
/// so on a 404, say, it means nothing.
std::optional<Duration> wait_asked(const ResponseHead& head, Time now);

/// A job's request as it goes on the wire: with who we are, the host's secrets and the caps.
HttpRequest outgoing(const Request& request, const Settings& settings, const Pace& pace);

/// What each archive file says about who made it.
std::vector<Header> warcinfo_fields(const Identity& identity);

/// A task on its way through DNS, the gate, the fetcher and a worker thread.
struct Flight final : FetchListener {
    std::unique_ptr<Task> task;
    Ticket ticket;
    SiteId site;
    bool reads_robots = false;
    int earlier_tries = 0;
    bool lost_a_connection = false;
    bool ignores_length = false;
    RedirectChain chain;

    // An *excused* try failed through no fault of the site's. It is logged and made again, through
    // the gate, and the task never hears of it.
    bool was_excused = false;
    bool was_excused_for_congestion = false;
    /// Those that the server turned away unread, or that lacked a certificate.
    int false_starts = 0;
    /// The host's that took no connection.
    std::vector<IpAddress> dead_addresses;

    /// Of the try that is under way.
    Reply reply;
    warc::CaptureRecords records;
    warc::Notes notes;
    bool site_was_named = false;
    int lanes = 1;
    Bytes estimate;
    CongestionWindow::Slot slot;
    /// The host's that stand before the one in use, and the untried ones after it.
    std::vector<IpAddress> skipped_addresses;
    std::vector<IpAddress> other_addresses;
    bool awaits_verdict = false;
    bool is_excused = false;

    Gate* gate = nullptr;
    CongestionWindow* window = nullptr;
    const Coordinator* coordinator = nullptr;
    std::function<void()> landed;

    bool may_send() const override { return coordinator->lease_left() > 0s; }
    bool on_head(const ResponseHead& head) override;
    void on_done(HttpResponse response) override;

    /// Decodes the reply, makes its archive records and has the task examine it. For a worker
    /// thread.
    void process(const Policy& policy);

    /// The records as the task wants them archived; only the notes, where there is no response to
    /// keep. For the engine's thread.
    warc::CaptureRecords take_records();

    /// Whether a compressed body stops in mid-stream just where its Content-Length says, which may
    /// then be too small.
    bool may_have_lost_its_end() const;
    Outcome outcome() const;
    bool was_stopped() const;
    bool timed_out() const;
    /// Nothing unless a reply began.
    std::optional<CongestionWindow::Sample> sample() const;
    SiteId owner() const { return task->request().owner.value_or(site); }
    void log_to(RequestLog& requests, const Outcome& judged,
                const std::optional<ArchivePlace>& place) const;
};

}  // namespace amble
