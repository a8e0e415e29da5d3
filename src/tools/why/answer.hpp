#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/why/job_memory.hpp"
#include "tools/why/question.hpp"

// Answers a complaint from a job's records. It sends nothing.
namespace amble::why {

/// One request, and the reasons for it.
struct Account {
    verify::LoggedRequest request;
    std::string user_agent;
    /// Such as "a link on https://example.com/".
    std::string cause;
    /// Such as "robots.txt, read at ..., line 3: Allow: /docs/".
    std::string permission;
    /// From the end of the request before it to the same host.
    std::optional<Duration> gap;
    Duration promised_gap{};
};

struct Reason {
    /// For scripts, such as "robots". docs/conduct.md lists them.
    std::string_view id;
    /// Whole sentences.
    std::string text;
};

struct Answer {
    Question question;
    /// The URL or host, as it was understood.
    std::string subject;

    std::uint64_t request_count = 0;
    Bytes bytes;
    std::optional<Time> first_at;
    std::optional<Time> last_at;
    /// 0 stands for no answer.
    std::map<int, std::uint64_t> statuses;
    /// Oldest first.
    std::vector<Account> accounts;
    /// For a URL: the pages that led to it, from where the job began.
    std::vector<std::string> trail;
    /// For a host that was requested: whether the job kept to its policy there.
    std::optional<verify::Findings> findings;

    /// Why it was never requested, or what now keeps the job away from it.
    std::vector<Reason> reasons;
};

/// Both throw `Failure`. `memory` must be about the question's host.
Answer answer(JobMemory& memory, const Question& question);
Answer answer(Workspace& workspace, const Question& question);

std::string to_text(const Answer& answer);
std::string to_json(const Answer& answer);

}  // namespace amble::why
