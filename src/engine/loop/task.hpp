#pragma once

#include <string>
#include <string_view>

#include "engine/loop/reply.hpp"
#include "engine/loop/request.hpp"
#include "engine/warc/notes.hpp"

namespace amble {

/// Why a request was never sent.
struct Refusal {
    enum class Kind {
        disallowed,
        robots_unreachable,
        site_left,
        /// By `amble exclude`, which leaves other URLs of the site open.
        excluded,
        no_such_host,
        no_dns_answer,
        /// It says nothing about the host.
        resolver_down,
        private_address,
        blocklisted,
        /// Another worker will make the request. It says nothing about the site.
        handed_over
    };

    Kind kind;
    /// For people: the rule, or the cause and its remedy.
    std::string detail;

    /// A whole clause about the request for `url`.
    std::string explain(std::string_view url) const;

    static Refusal handed_over() {
        return {Kind::handed_over, "its site has gone to another worker"};
    }
};

/// One request of a job, and what the job makes of it. Unless the run ends first, a task gets one
/// `answered` for each try of each hop, and ends with `refused` or with a reply that is neither
/// retried nor followed.
class Task {
public:
    explicit Task(Request request) : request_(std::move(request)) {}
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    virtual ~Task() = default;

    const Request& request() const { return request_; }

    /// Makes it the request for the next hop of a redirect.
    void move_on_to(Url target);

    /// A try has left the gate. It must not call the engine.
    virtual void sent() {}
    /// Adds what `amble fsck --repair` would need in order to make this try's rows again.
    virtual void annotate(warc::Notes& /*notes*/) const {}
    /// False drops the body after its headers.
    virtual bool wants_body(const ResponseHead& /*head*/) const { return true; }
    /// For the slow work, such as parsing. It runs on a worker thread, so it may change nothing
    /// but this task.
    virtual void examine(const Reply& /*reply*/) {}
    /// For a reply that has a status. It must write nothing.
    virtual void before_archiving(Reply& /*reply*/) {}
    /// Rows written here are committed together with the reply's archive records.
    virtual void answered(Reply& reply) = 0;
    virtual void refused(const Refusal& refusal) = 0;

protected:
    /// `hop` has lost the last request's own headers, and may be given others.
    virtual void redirected(Request& /*hop*/) {}

private:
    Request request_;
};

}  // namespace amble
