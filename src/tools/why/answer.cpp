#include "tools/why/answer.hpp"

#include <algorithm>
#include <deque>

#include "formats/url/query.hpp"
#include "results/verify/restriction_checker.hpp"
#include "tools/why/records.hpp"

namespace amble::why {
namespace {

using verify::LoggedRequest;

bool is_about(const Subject& subject, const LoggedRequest& request) {
    if (!subject.urls.empty()) {
        return std::ranges::count(subject.urls, request.url, &Url::href) > 0;
    }
    // A provider's complaint names the address that the requests went to.
    return verify::lies_within(request.host(), subject.host) ||
           verify::is_address(request.address, subject.host);
}

/// Requests come in the order of their times, so the nearest to a moment stand side by side.
void keep_if_near(std::deque<Account>& kept, Account account, const Question& question) {
    if (kept.size() >= question.most_listed) {
        if (question.at && account.request.started_at - *question.at >=
                               *question.at - kept.front().request.started_at) {
            return;
        }
        kept.pop_front();
    }
    kept.push_back(std::move(account));
}

void tally(Answer& answer, const LoggedRequest& request) {
    ++answer.request_count;
    answer.bytes += request.bytes;
    ++answer.statuses[request.status.value_or(0)];
    answer.first_at = answer.first_at.value_or(request.started_at);
    answer.last_at = request.started_at;
}

}  // namespace

Answer answer(JobMemory& memory, const Question& question) {
    const Subject& subject = question.subject;
    Records records(memory);
    Answer answer{.question = question};
    std::deque<Account> kept;
    StringMap<Time> last_ends;
    records.log_reader().each_request_with(subject.host, [&](const LoggedRequest& request) {
        const auto [last_end, is_first] = last_ends.try_emplace(std::string(request.host()));
        if (is_about(subject, request)) {
            tally(answer, request);
            const auto gap =
                is_first ? std::nullopt : std::optional(request.started_at - last_end->second);
            keep_if_near(kept, {.request = request, .gap = gap}, question);
        }
        last_end->second = std::max(last_end->second, request.counted_end());
    });
    answer.accounts.assign(kept.begin(), kept.end());
    for (Account& account : answer.accounts) {
        records.explain(account);
    }

    if (subject.urls.empty()) {
        answer.subject = subject.host;
    } else if (kept.empty()) {
        const Url url = records.likeliest(subject.urls);
        answer.subject = (memory.job().keeps_frontier ? without_tracking(url) : url).href();
    } else {
        answer.subject = kept.back().request.url;
        answer.trail = records.trail_to(kept.front().request);
    }
    if (subject.urls.empty() && !kept.empty()) {
        answer.findings = memory.findings();
    }
    answer.reasons = reasons_for(answer, records);
    return answer;
}

Answer answer(Workspace& workspace, const Question& question) {
    JobMemory memory(workspace, question.subject.host);
    return answer(memory, question);
}

}  // namespace amble::why
