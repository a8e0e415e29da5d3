#include "engine/loop/explain.hpp"

#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "formats/dom/text.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/page.hpp"

namespace amble {
namespace {

std::string_view name_of(WaitReason reason) {
    // In the order of `WaitReason`.
    constexpr auto names = std::to_array<std::string_view>(
        {"gap", "Crawl-delay", "back-off", "Retry-After", "hourly cap on bytes", "slowed gap",
         "window", "turn with another job of yours"});
    return names.at(static_cast<std::size_t>(reason));
}

}  // namespace

std::string explain_wait(std::string_view site, const Pace& pace, Time now) {
    if (pace.turn_at(now) == now) {
        return fmt::format("{}'s turn at its address", site);
    }
    const auto left = std::chrono::ceil<std::chrono::seconds>(pace.turn_at(now) - now);
    return fmt::format("{}'s {} ({} more)", site, name_of(pace.wait_reason(now)),
                       format_duration(left));
}

std::string explain_leaving(LeaveReason why, const Pace& pace, std::string_view last_words,
                            Time now) {
    const Policy& policy = pace.policy();
    if (why == LeaveReason::excluded || why == LeaveReason::skipped) {
        return why == LeaveReason::excluded ? "it was excluded" : "skipped with `amble skip`";
    }
    if (why == LeaveReason::long_wait) {
        return fmt::format(
            "its {} means a wait of {}, until {}, which is more than --max-wait ({})",
            name_of(pace.wait_reason()), format_duration(pace.ready_at() - now),
            format_time(pace.ready_at(), "%Y-%m-%d %H:%M UTC"),
            format_duration(policy.max_wait.value_or(0s)));
    }
    const std::string streak = why == LeaveReason::bot_checks
                                   ? fmt::format("{} bot checks", policy.leave_after_bot_checks)
                                   : fmt::format("{} failed requests", policy.leave_after_failures);
    return fmt::format("{} in a row; the last: {}", streak, last_words);
}

std::string last_words_of(const Url& url, const Reply& reply) {
    const std::string_view start = reply.content().substr(0, 200'000);
    std::string text = html::decode_document(start, reply.content_type()).text;
    if (reply.is_html()) {
        const std::string visible = dom::text_without_tree(text);
        text = visible.empty() ? html::read_page(start, reply.content_type(), url).title : visible;
    }
    text = printable(shortened(collapse_spaces(text), 300));
    const std::string outcome = reply.is_bot_check
                                    ? fmt::format("status {}", reply.status().value_or(0))
                                    : reply.outcome_text();
    return text.empty() ? outcome : fmt::format("{}, \"{}\"", outcome, text);
}

}  // namespace amble
