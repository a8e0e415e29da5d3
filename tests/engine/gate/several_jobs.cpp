#include "engine/gate/several_jobs.hpp"

#include <fmt/core.h>

namespace amble::test {

SeveralJobs::Job::Job(SeveralJobs& all, JobNumber own, const Policy& rules)
    : world(all), number(own), policy(rules), gate(own.value, Time()) {
    gate.add_site(Pace(policy, {}, dawn));
    gate.set_exclusions(all.exclusions);
    gate.set_shared_pace(shared);
}

SeveralJobs::Job& SeveralJobs::add(const std::string& host, int pages, const Policy& policy) {
    Job& job =
        jobs_.emplace_back(*this, JobNumber{static_cast<std::uint16_t>(jobs_.size() + 1)}, policy);
    for (int page = 0; page < pages; ++page) {
        submit(job, fmt::format("http://{}/{}", host, page == 0 ? "" : std::to_string(page)),
               false);
    }
    return job;
}

void SeveralJobs::at(Duration since_dawn, std::function<void()> event) {
    events_.emplace(dawn + since_dawn, std::move(event));
}

void SeveralJobs::submit(Job& job, const std::string& url, bool reads_robots) {
    job.requests.push_back({{job.requests.size()}, {}, *Url::parse(url), {}, reads_robots});
    job.gate.submit(job.requests.back());
}

Time SeveralJobs::next_moment() const {
    Time next = events_.empty() ? Time::max() : events_.begin()->first;
    for (const Job& job : jobs_) {
        next = job.is_dead || job.is_frozen ? next : std::min(next, job.gate.wake_at());
    }
    return next;
}

History SeveralJobs::run(const Server& server) {
    while (next_moment() != Time::max()) {
        now_ = std::max(now_, next_moment());
        while (!events_.empty() && events_.begin()->first <= now_) {
            events_.extract(events_.begin()).mapped()();
        }
        for (Job& job : jobs_) {
            while (const auto decision =
                       job.is_dead || job.is_frozen ? std::nullopt : job.gate.next(now_)) {
                act(job, *decision, server);
            }
        }
    }
    return history_;
}

void SeveralJobs::act(Job& job, const Gate::Decision& decision, const Server& server) {
    if (const auto* read = std::get_if<Gate::ReadRobots>(&decision)) {
        submit(job, read->origin + "/robots.txt", true);
    } else if (const auto* sent = std::get_if<Gate::Send>(&decision)) {
        send(job, sent->ticket, server);
    } else if (const auto* refuse = std::get_if<Gate::Refuse>(&decision)) {
        history_.refused.emplace(job.requests[refuse->ticket.value].url.href(), refuse->why);
    } else if (const auto* leave = std::get_if<Gate::Leave>(&decision)) {
        history_.left.emplace(job.number.value - 1, leave->why);
    }
}

void SeveralJobs::send(Job& job, Ticket ticket, const Server& server) {
    const Url& url = job.requests[ticket.value].url;
    const Answer answer = server(url);
    const Seen seen{job.number.value - 1U, url, now_, now_ + answer.takes, answer};
    history_.requests.push_back(seen);
    events_.emplace(seen.end, [&job, ticket, seen] {
        if (job.is_dead || job.is_frozen) {
            return;
        }
        job.gate.finish(ticket,
                        {seen.start, seen.end, seen.answer.status, seen.answer.retry_after});
        if (seen.is_robots()) {
            job.gate.robots_read({}, seen.url.origin(), {}, seen.end);
        }
    });
}

}  // namespace amble::test
