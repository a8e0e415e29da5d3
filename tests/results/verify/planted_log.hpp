#pragma once

#include <map>
#include <memory>
#include <string>

#include "engine/gate/simulation.hpp"
#include "results/verify/verify.hpp"
#include "support/files.hpp"

namespace amble::test {

struct Planted {
    std::string url = "http://a.test/page";
    /// From `dawn`.
    Duration at{};
    Duration takes = 100ms;
    std::optional<int> status = 200;
    std::optional<Duration> retry_after;
    Bytes bytes{1000};
    /// Empty for an address of its site's own.
    std::string address;
    int lanes = 1;
    bool named = true;
};

/// A workspace whose log is written by hand, so that it can hold what the gate would never allow.
class PlantedLog {
public:
    using Counts = std::map<std::string, std::uint64_t>;

    void begin_run(const Policy& policy = {}, Duration at = 0s);
    void begin_run(const PerSite<SiteSettings>& sites, Duration at);

    RequestId get(const Planted& request);
    /// Requests, archives and reads a robots.txt.
    void read_robots(std::string_view text,
                     const Planted& request = {.url = "http://a.test/robots.txt"});
    /// The same in two steps, between which other requests may be sent.
    RequestId get_robots(std::string_view text, const Planted& request);
    void take_rules(RequestId request, const Planted& planted);
    void restrain(Restriction restriction, Duration since, std::optional<Duration> until = {});

    verify::Findings findings(const verify::Terms& terms = {});
    /// How often each promise was broken, by its id.
    Counts breaches(const verify::Terms& terms = {});

    Workspace& workspace() { return *workspace_; }
    RequestLog& requests() { return *requests_; }

private:
    RequestId add(const Planted& request, std::string_view purpose,
                  std::optional<ArchivePlace> place);

    TempDir folder_;
    std::unique_ptr<Workspace> workspace_ = Workspace::open_for_job(folder_.path(), "crawl");
    std::optional<RequestLog> requests_;
    robots::NameMatch name_match_{};
};

}  // namespace amble::test
