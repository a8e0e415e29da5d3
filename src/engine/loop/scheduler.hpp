#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/gate/pace.hpp"
#include "engine/loop/robots_reader.hpp"
#include "engine/loop/task.hpp"
#include "engine/settings/start.hpp"

namespace amble {

/// The requests that pages make while they are rendered. They go before the job's next URL.
class SubrequestQueue {
public:
    virtual ~SubrequestQueue() = default;

    /// Submits the next one that waits for the site. False if there is none.
    virtual bool refill(SiteId site) = 0;
    /// The site will get no further request in this run.
    virtual void site_was_left(SiteId site) = 0;
    /// Whether a page may yet make one.
    virtual bool is_busy() const = 0;
};

/// The gate as a job sees it: the only way to have a request sent.
class Scheduler {
public:
    using Located = std::function<void(const Url& url, const RobotsReading& robots)>;

    virtual ~Scheduler() = default;

    /// Asks for one `Job::refill` when the site has room.
    virtual void want(SiteId site) = 0;
    /// The task is never called back from within this call.
    virtual void submit(std::unique_ptr<Task> task) = 0;
    /// Null for none.
    virtual void set_subrequests(SubrequestQueue* queue) = 0;

    virtual const Pace& pace(SiteId site) const = 0;
    virtual bool has_left(SiteId site) const = 0;
    /// How long the run has stood still: paused, outside its window, or offline.
    virtual Duration time_held() const = 0;

    /// Reads a start's robots.txt, and so finds which of a bare name's URLs is real.
    virtual void locate(const Start& start, Located callback) = 0;
    /// Calls back once the origin's robots.txt has been read in this run, perhaps at once.
    virtual void read_robots(const Url& url, RobotsReader::Callback callback) = 0;
    /// The same for an origin that may well not exist: one try, and no warning if it is silent.
    virtual void try_origin(const Url& url, RobotsReader::Callback callback) = 0;
    /// From now on `text` stands for this host's robots.txt.
    virtual void replace_robots(std::string host, std::string text) = 0;
    /// Null unless the origin's rules are in force.
    virtual const robots::Rules* rules_for(const Url& url) const = 0;
    /// Null if the origin's robots.txt has not been read in this run.
    virtual const RobotsReading* robots_reading(const Url& url) const = 0;
};

}  // namespace amble
