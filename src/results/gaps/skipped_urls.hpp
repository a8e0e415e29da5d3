#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/sql_table.hpp"
#include "base/time.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/sqlite.hpp"
#include "results/gaps/gaps.hpp"

namespace amble {

struct SkippedUrl {
    UrlKey key;
    GapCause cause = GapCause::none;
    std::string url;
    Time noted_at;
    std::uint64_t stands_for = 1;
};

extern const sql::Table<SkippedUrl> skipped_urls_table;

/// Keeps the URLs that a crawl did not request and should have, so that later runs know of them.
class SkippedUrls {
public:
    /// For each cause and run. More are only counted, so one that is fetched later still counts.
    static constexpr std::uint64_t most_rows = 20'000;

    explicit SkippedUrls(sql::Database& database) : database_(database) {}

    /// Call it once a run for a URL.
    void add(std::string_view url, GapCause cause);
    /// Call it at the end of the run, for the URLs that were only counted.
    void save_counts();
    /// For a URL that gets no row of `pages` to overrule its own.
    void withdraw(std::string_view url);
    bool has_any(GapCause cause) const;

    /// Forgets those that the crawl will judge again, since they are still in its queue.
    void forget_queued();
    /// Forgets those that the crawl will meet again when it reads its pages anew.
    void forget_links();

private:
    sql::Database& database_;
    struct Count {
        std::uint64_t noted = 0;
        /// The last row, which stands for all that come after it too.
        SkippedUrl last;
    };
    std::map<GapCause, Count> counts_;
};

}  // namespace amble
