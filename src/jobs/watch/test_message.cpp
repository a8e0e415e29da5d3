#include "jobs/watch/test_message.hpp"

#include <fmt/format.h>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "jobs/watch/outbox.hpp"

namespace amble::watch {
namespace {

/// What went wrong, if anything did.
std::vector<std::string> send_test(const Channel& channel, const Digest& digest,
                                   const DeliveryOptions& options) {
    DeliveryReport report;
    const Result<> sent = deliver(compose_message(channel, digest), channel, options, &report);
    if (!sent) {
        return {sent.error().message()};
    }
    print(fmt::format("A test message went to {}.\n", printable(describe(channel))));
    return report.refusals;
}

}  // namespace

void send_test_messages(const PreparedWatch& job) {
    const std::atomic<bool> interrupt = false;  // With nothing to save, Ctrl-C just ends it.
    const Time now = wall_time();
    const Digest digest{.started_at = now,
                        .ended_at = now,
                        .sites = VisitPlan::for_all(job.sources).sites,
                        .is_test = true};
    const DeliveryOptions options = delivery_options(job.setup.settings, interrupt);
    std::vector<std::string> faults;
    bool has_channel = false;
    for (const auto& [host, channels] : job.settings.channels) {
        for (const Channel& channel : channels) {
            has_channel = true;
            std::ranges::move(send_test(channel, digest, options), std::back_inserter(faults));
        }
    }
    if (!has_channel) {
        throw Failure(bad_input("there is no channel to test", "give --webhook or --mail-to"));
    }
    if (!faults.empty()) {
        finish_printing();
        throw Failure(cannot_do(fmt::to_string(fmt::join(faults, "; "))));
    }
}

}  // namespace amble::watch
