#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "results/verify/site_pace_checker.hpp"
#include "results/verify/verify.hpp"
#include "tools/why/answer.hpp"

namespace amble::why {
namespace {

/// Two clocks seldom differ by more.
constexpr Duration same_moment = 2min;

std::string labelled(std::string_view label, std::string_view text) {
    return fmt::format("  {:<12}{}\n", label, printable(shortened(text, 2000)));
}

std::string opening(const Answer& answer) {
    const std::string subject = printable(answer.subject);
    if (answer.request_count == 0) {
        return fmt::format("{} was never requested by this job.\n", subject);
    }
    if (answer.request_count == 1) {
        return fmt::format("{} was requested once.\n", subject);
    }
    std::vector<std::string> statuses;
    statuses.reserve(answer.statuses.size());
    for (const auto& [status, count] : answer.statuses) {
        statuses.push_back(fmt::format("{} ({})", status == 0 ? "none" : std::to_string(status),
                                       format_count(count)));
    }
    return fmt::format("{} got {} from {} to {}.\n", subject,
                       counted(answer.request_count, "request"), format_time(*answer.first_at),
                       format_time(*answer.last_at)) +
           labelled("Answers", fmt::format("{}; {} in all", fmt::join(statuses, ", "),
                                           format_bytes(answer.bytes)));
}

std::string pace_text(const verify::Findings& findings, std::string_view host) {
    std::string text;
    if (findings.most_at_once > 1) {
        text += labelled("Pace", fmt::format("up to {} at once", findings.most_at_once));
    } else if (findings.shortest_gap) {
        text += labelled("Pace", fmt::format("one at a time, at least {} apart",
                                             verify::at_least(*findings.shortest_gap)));
    }
    if (findings.breach_count() > 0) {
        return text +
               labelled("Promises", fmt::format("BROKEN {}; `amble verify {}` lists them",
                                                counted(findings.breach_count(), "time"), host));
    }
    return text +
           labelled("Promises", findings.is_complete() ? "all kept" : "not all could be checked");
}

std::string list_heading(const Answer& answer) {
    const bool is_all = answer.accounts.size() == answer.request_count;
    const std::optional<Time> at = answer.question.at;
    if (!at) {
        return is_all ? ""
                      : fmt::format("\nThe last {}; --at or --all shows others:\n",
                                    answer.accounts.size());
    }
    const auto distance = [at](const Account& one) { return abs(one.request.started_at - *at); };
    const Account& nearest = *std::ranges::min_element(answer.accounts, {}, distance);
    if (distance(nearest) > same_moment) {
        return fmt::format("\nThis job sent it nothing near {}. The nearest request was {} {}:\n",
                           format_time(*at), format_duration(distance(nearest)),
                           nearest.request.started_at < *at ? "earlier" : "later");
    }
    return fmt::format("\nAround {}:\n", format_time(*at));
}

std::string gap_text(const Account& account) {
    if (*account.gap < 0s) {
        return "none: another request was open";
    }
    return fmt::format(
        "{} since the host's last response{}", format_duration(*account.gap),
        account.promised_gap > 0s ? "; promised: " + format_duration(account.promised_gap) : "");
}

}  // namespace

std::string to_text(const Answer& answer) {
    std::string text = opening(answer);
    text += answer.findings ? pace_text(*answer.findings, answer.subject) : "";
    text += answer.accounts.empty() ? "" : list_heading(answer);
    std::string_view user_agent;
    for (const Account& account : answer.accounts) {
        text += fmt::format("\n{}\n", verify::request_line(account.request));
        if (std::exchange(user_agent, account.user_agent) != account.user_agent) {
            text += labelled("Sent as", account.user_agent);
        }
        text += labelled("Because", account.cause) + labelled("Allowed", account.permission);
        text += account.gap ? labelled("Gap", gap_text(account)) : "";
    }
    if (answer.trail.size() > 1) {
        text += "\nThe way there:\n";
        for (const std::string& page : answer.trail) {
            text += fmt::format("  {}\n", printable(page));
        }
    }
    text += !answer.reasons.empty() && answer.request_count > 0 ? "\nAs things stand:\n" : "";
    for (const Reason& reason : answer.reasons) {
        text += fmt::format("  {}\n", printable(shortened(reason.text, 2000)));
    }
    return text;
}

}  // namespace amble::why
