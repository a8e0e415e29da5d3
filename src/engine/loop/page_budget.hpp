#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "engine/loop/job_environment.hpp"
#include "engine/loop/sites.hpp"
#include "engine/store/page_rows.hpp"

namespace amble {

/// Keeps the rows of `pages` within `--max-pages`. A URL reserves its row before it goes to the
/// gate, so that neither the limit is overshot nor a site disturbed for a page that cannot count.
class PageBudget {
public:
    explicit PageBudget(JobEnvironment& engine);

    bool has_room(SiteId site) const;
    /// Whether no release can give it room again.
    bool is_spent(SiteId site) const;
    /// By its own limit, or by the job's.
    bool is_any_site_full() const;
    void reserve(SiteId site);
    /// Turns a reservation into a row.
    void spend(SiteId site);
    void release(SiteId site);
    /// A row has proved to be a file's and not a page's. Its room comes back with the next run.
    void uncount(SiteId site);

    /// A URL that has its row, and is to be requested again, needs no room.
    void set_unfinished(UrlKey key, bool unfinished);
    bool is_unfinished(UrlKey key) const { return unfinished_.contains(key); }
    bool any_is_unfinished() const { return !unfinished_.empty(); }

    /// Sites that were turned away wait in line for a reservation to be released.
    void turn_away(SiteId site);
    std::optional<SiteId> next_in_line();
    /// Whether the site stands in line, and room may yet come from another worker.
    bool awaits_room(SiteId site) const { return in_line_.contains(site) && pages_left() != 0; }
    /// Whether there is no room now only because other workers have it.
    bool may_be_given_room() const { return !has_room_overall() && pages_left() > quota_.room; }
    std::size_t line_length() const { return line_.size(); }
    /// Empties the line.
    std::deque<SiteId> take_line();

    std::uint64_t pages() const { return quota_.pages; }
    /// Nothing if there is no limit.
    std::optional<std::uint64_t> pages_left() const;

private:
    bool has_room_overall() const;

    const Settings& settings_;
    Sites& sites_;
    PageQuota& quota_;
    std::unordered_map<SiteId, std::uint64_t> reserved_by_site_;
    std::unordered_set<UrlKey> unfinished_;
    std::deque<SiteId> line_;
    std::unordered_set<SiteId> in_line_;
};

}  // namespace amble
