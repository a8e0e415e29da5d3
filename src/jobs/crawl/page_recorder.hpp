#pragma once

#include <memory>

#include "engine/loop/reply.hpp"
#include "engine/loop/run_context.hpp"
#include "engine/store/bodies.hpp"
#include "engine/store/frontier.hpp"
#include "engine/warc/notes.hpp"
#include "jobs/crawl/crawl_item.hpp"
#include "jobs/crawl/difference.hpp"
#include "jobs/crawl/reading.hpp"

namespace amble::crawl {

/// On the wire, for a page or for any other file.
Bytes cap_for(const Policy& policy, bool is_page);

/// Decides what is kept of a reply: all of it, a pointer to the same body, or nothing.
class PageRecorder {
public:
    struct Choice {
        /// Those that lie outside the response: in robots.txt, or in TDMRep's file.
        robots::UsagePreferences of_site;
        /// From all sources.
        robots::UsagePreferences preferences;
        /// A 304 to a conditional request.
        bool is_unchanged = false;
        bool is_private = false;
        /// The body that it repeats.
        std::optional<StoredBody> earlier;
    };

    /// One try of a page's request, and all that was made of it.
    struct Answer {
        const Url& url;
        const Reply& reply;
        const Reading& reading;
        const Choice& choice;
        /// From the last version, for a revisit that was served.
        const Difference& difference;
    };

    PageRecorder(RunContext& run, std::optional<robots::Purpose> purpose);

    void make_conditional(Request& request, const PageRow& previous);
    /// Notes the owner's preferences that lie outside the response, and the crawl's `--purpose`.
    void annotate(warc::Notes& notes, robots::UsagePreferences of_site, const Choice& choice) const;
    /// Tells the run, through `reply`, what to archive.
    Choice choose(const Request& request, const CrawlItem& item, const Reading& reading,
                  robots::UsagePreferences of_site, Reply& reply);
    /// The page's new row, once the reply is archived. It is not saved yet.
    PageRow row_for(const CrawlItem& item, const Answer& answer, Role role);
    /// Saves the row with its links and its rendering, and sets its id.
    void save(PageRow& page, const CrawlItem& item, const Answer& answer);
    /// Forgets where a page's body lies, since its owner now withholds it.
    void withdraw(PageRow page, robots::UsagePreferences preferences);

private:
    bool withhold(robots::UsagePreferences preferences) const {
        return purpose_ && preferences.withhold_from(*purpose_);
    }
    std::optional<PageRow> copy_that_outlasts(const PageRow& page, const Choice& choice) const;
    PageRow fresh_row(const CrawlItem& item, const Answer& answer, Role role);

    RunContext& run_;
    std::optional<robots::Purpose> purpose_;
    sql::Database& database_;
    Bodies bodies_;
};

}  // namespace amble::crawl
