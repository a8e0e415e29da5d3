#include <fmt/format.h>

#include <algorithm>

#include "base/schedule/zone.hpp"
#include "base/text.hpp"
#include "engine/control/status.hpp"

namespace amble::control {
namespace {

std::string labelled(std::string_view label, std::string_view text) {
    return fmt::format("  {:<10}{}\n", label, text);
}

std::string in_whole_seconds(Duration duration) {
    return duration < 1s ? "0 s"
                         : format_duration(std::chrono::floor<std::chrono::seconds>(duration));
}

std::string describe_times(const Status& status) {
    const Zone zone = Zone::local();
    const std::string took = in_whole_seconds(status.updated_at - status.started_at);
    std::string text =
        status.has_ended()
            ? labelled("Ended", fmt::format("{}, after {}", zone.format(status.updated_at), took))
            : labelled("Started",
                       fmt::format("{}, {} ago{}", zone.format(status.started_at), took,
                                   status.pid ? fmt::format(", as process {}", *status.pid) : ""));
    if (status.waiting_until) {
        text += labelled("Goes on", zone.format(*status.waiting_until));
    }
    if (status.pauses_at) {
        text += labelled("Pauses",
                         zone.format(*status.pauses_at) + ", unless you give a sign (--attended)");
    }
    return text;
}

std::string describe_requests(const Status& status) {
    std::vector<std::string> classes;
    for (std::size_t i = 0; i < response_classes.size(); ++i) {
        if (const std::uint64_t count = status.responses.at(i); count > 0) {
            classes.push_back(fmt::format("{}: {}", i == 0 ? "no answer" : response_classes.at(i),
                                          format_count(count)));
        }
    }
    return fmt::format("{}{}{}", format_count(status.requests),
                       classes.empty() ? "" : fmt::format(" ({})", fmt::join(classes, ", ")),
                       status.open > 0 ? fmt::format(", and {} open", status.open) : "");
}

std::string describe_speed(const Status& status) {
    const bool is_slow = status.pages_per_second < 0.5;
    return fmt::format(
        "{:.1f} pages/{}, {}/s{}", status.pages_per_second * (is_slow ? 60 : 1),
        is_slow ? "min" : "s", format_bytes({static_cast<std::uint64_t>(status.bytes_per_second)}),
        status.time_left
            ? fmt::format("; about {} for the queue", in_whole_seconds(*status.time_left))
            : "");
}

std::string describe_disk(const Status& status) {
    std::string text = fmt::format("{} used, {} free", format_bytes(status.disk_used),
                                   format_bytes(status.disk_free));
    if (status.disk_needed > Bytes()) {
        text += fmt::format("; the queue needs about {}{}", format_bytes(status.disk_needed),
                            status.disk_needed > status.disk_free ? ", which will not fit" : "");
    }
    return text;
}

std::string describe_orders(const Status& status) {
    std::string text;
    if (!status.skipped.empty()) {
        text += labelled("Skipped", fmt::to_string(fmt::join(status.skipped, ", ")));
    }
    for (const auto& [host, gap] : status.slowed) {
        text += labelled("Slowed", fmt::format("{}, to a gap of {}", host, format_duration(gap)));
    }
    return text;
}

std::string table_of_hosts(const Status& status) {
    constexpr std::string_view heading = "Recent hosts";
    constexpr std::string_view row = "  {:<{}}  {:>9}  {:>9}  {:>10}  {}\n";
    std::size_t width = heading.size();
    for (const RecentHost& host : status.recent_hosts) {
        width = std::max(width, host.host.size());
    }
    std::string text = "\n" + fmt::format(row, heading, width, "pages", "queued", "gap", "last");
    for (const RecentHost& host : status.recent_hosts) {
        const std::string when =
            status.has_ended()
                ? ""
                : fmt::format(", {} ago", in_whole_seconds(status.updated_at - host.at));
        text += fmt::format(row, printable(host.host), width, format_count(host.pages),
                            format_count(host.queued), format_duration(host.gap),
                            (host.status ? std::to_string(*host.status) : "no answer") + when);
    }
    return text;
}

std::string describe_state(const Status& status) {
    if (status.failure) {
        return "has failed: " + printable(*status.failure);
    }
    return fmt::format("is {}{}", name_of(status.state),
                       status.reason.empty() ? "" : ": " + printable(status.reason));
}

}  // namespace

std::string to_text(const Status& status, std::string_view place) {
    std::string text = fmt::format("The {} in {} {}.\n\n", status.job,
                                   printable(place.empty() ? status.workspace.native() : place),
                                   describe_state(status));
    if (status.started_at != Time()) {
        text += describe_times(status);
    }
    text += labelled("Pages", fmt::format("{} done, {} queued, {} failed, on {}",
                                          format_count(status.pages), format_count(status.queued),
                                          format_count(status.failed_pages.value_or(status.failed)),
                                          counted(status.sites, "site")));
    text += labelled("Requests", describe_requests(status));
    text += labelled("Received",
                     fmt::format("{}, {} a response on average", format_bytes(status.received),
                                 format_bytes(status.average_size)));
    if (status.state == State::running) {
        text += labelled("Rate", describe_speed(status));
    }
    text += labelled("Disk", describe_disk(status)) + describe_orders(status);
    return status.recent_hosts.empty() ? text : text + table_of_hosts(status);
}

}  // namespace amble::control
