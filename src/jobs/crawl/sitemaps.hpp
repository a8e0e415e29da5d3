#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "engine/loop/job_environment.hpp"
#include "jobs/crawl/crawl_queue.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/owner_preferences.hpp"

namespace amble::crawl {

/// Reads the sitemaps of each start URL's origin, and queues the pages that they list.
///
/// That is done before the start URL is fetched, so a run that ends half-way leaves the start in
/// the queue, and the next reads them again. For a start that is done, they are read again by a
/// refresh, when the choice of URLs changes, and while one of them cannot be read.
class Sitemaps {
public:
    /// The arguments must outlive it.
    Sitemaps(JobEnvironment& engine, const CrawlSettings& settings, CrawlQueue& queue,
             const OwnerPreferences& preferences);
    ~Sitemaps();

    /// Whether the starts that earlier runs fetched need their sitemaps read again.
    bool are_outdated() const { return are_outdated_; }
    /// Has the origin's sitemaps read before the site's next URL. Once a run, unless `again`.
    void want(SiteId site, const Url& start, bool again = false);
    /// Call it once all earlier starts have been passed to `want`.
    void note_if_done();

    /// Whether the site must wait for its sitemaps. It is refilled when they have been read.
    bool hold_back(SiteId site);
    bool is_reading(SiteId site) const;
    /// For a site that is not being read.
    void forget(SiteId site);

private:
    class Reader;

    std::string selection() const;
    bool reads_any(const Url& start) const;
    std::vector<Url> named_for(const Url& start) const;

    JobEnvironment& engine_;
    const CrawlSettings& settings_;
    CrawlQueue& queue_;
    const OwnerPreferences& preferences_;
    bool are_outdated_;
    /// The origins that have been wanted in this run, and the sites that they belong to.
    StringMap<SiteId> origins_;
    std::unordered_map<SiteId, std::vector<Url>> waiting_;
    std::unordered_map<SiteId, std::unique_ptr<Reader>> readers_;
};

}  // namespace amble::crawl
