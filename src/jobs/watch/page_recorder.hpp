#pragma once

#include "engine/loop/reply.hpp"
#include "engine/store/workspace.hpp"
#include "jobs/watch/page_filter.hpp"
#include "jobs/watch/page_update.hpp"

namespace amble::watch {

/// Reads and records the replies for one watched page, from its own URL and from where that
/// redirects. A visit gives it the site's replies, and `amble fsck --repair` the archived ones.
class PageRecorder {
public:
    enum class Step { awaits_retry, redirected, sent_on, ended, failed };

    /// The references must outlive it.
    PageRecorder(Workspace& workspace, const PageFilter& filter, PageSetting setting,
                 WatchedPage page);

    /// After `Step::redirected`, `Step::sent_on` or a refusal, it is for the caller to go on or to
    /// end the page.
    PageUpdate& update() { return update_; }
    const PageUpdate& update() const { return update_; }

    /// The slow part, for any thread.
    void read(const Url& url, const Reply& reply, const render::Rendering* rendering = nullptr);
    const Reading& reading() const { return reading_; }
    /// Writes the rows of the reply that it has just read.
    /// With a `fault`, the reply is not taken for the page.
    Step record(const Url& url, const Reply& reply, const std::string& fault = {});

private:
    void save_row(const Url& url, const Reply& reply);
    PageRow row_for_revisit(const Url& url, const Reply& reply) const;

    Workspace* workspace_;
    const PageFilter* filter_;
    PageUpdate update_;
    /// Where the page's copy is, since another thread may not ask the database.
    Path archive_;
    Reading reading_;
};

}  // namespace amble::watch
