#pragma once

#include "engine/store/bodies.hpp"
#include "jobs/crawl/crawl_item.hpp"
#include "jobs/crawl/owner_preferences.hpp"
#include "jobs/crawl/reading.hpp"

namespace amble::crawl {

/// Decides what is kept of a reply: all of it, a pointer to the same body, or nothing.
class PageRecorder {
public:
    struct Choice {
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
    };

    PageRecorder(Engine& engine, const OwnerPreferences& owners);

    void make_conditional(Request& request, const PageRow& previous);
    /// Notes the owner's wishes that lie outside the response, and the crawl's `--purpose`.
    void annotate(warc::Notes& notes, const Url& url, const Choice& choice) const;
    /// Tells the engine, through `reply`, what to archive.
    Choice choose(const Request& request, const CrawlItem& item, const Reading& reading,
                  Reply& reply);
    /// The page's new row, once the reply is archived. It is not saved yet.
    PageRow row_for(const CrawlItem& item, const Answer& answer);
    /// Saves the row with its links, and sets its id.
    void save(PageRow& page, const Answer& answer);
    /// Forgets where a page's body lies, since its owner now withholds it.
    void withdraw(PageRow page, robots::UsagePreferences preferences);

private:
    PageRow fresh_row(const CrawlItem& item, const Answer& answer);

    Engine& engine_;
    const OwnerPreferences& owners_;
    sql::Database& database_;
    Bodies bodies_;
};

}  // namespace amble::crawl
