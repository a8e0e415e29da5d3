#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "engine/render/renderer.hpp"
#include "jobs/audit/audit_settings.hpp"
#include "jobs/audit/downloads.hpp"

namespace amble::audit {

/// Renders an audit's pages, and answers the browser's requests from `Downloads`.
///
/// A request waits here until its site has room, so that it is never sent if its page ends first.
class Browser {
public:
    using Done = std::function<void(Result<render::Rendering>)>;

    /// The arguments must outlive it. The scope of `audit` may grow.
    Browser(Engine& engine, Downloads& downloads, const AuditSettings& settings,
            const Circumstances& audit);

    /// `done` is called later, unless the browser is destroyed first.
    void render(const Fetched& page, Done done);
    bool is_busy() const { return renderer_.pending() > 0; }
    /// Sends the next request that waits for the site. False if there is none.
    bool refill(SiteId site);
    /// Refuses the requests for sites that were left, which are never refilled.
    void refuse_stranded();
    /// Hosts that had the audit's pace only because pages load from them get their own again.
    void return_borrowed_pace();

private:
    render::Options options() const;
    void fetch(render::BrowserRequest request, const std::shared_ptr<render::Reply>& reply);
    Reuse reuse_for(const render::BrowserRequest& request);
    void borrow_pace(std::string_view host, SiteId site);

    Engine& engine_;
    Downloads& downloads_;
    const AuditSettings& settings_;
    const Circumstances& audit_;
    std::map<SiteId, std::deque<Order>> waiting_;
    std::set<SiteId> borrowers_;
    /// How often each page in a tab has asked for each URL's data.
    std::unordered_map<render::PageId, StringMap<int>> asked_;
    render::PageId last_page_;
    render::Renderer renderer_;
};

/// Whether a page is small enough to hand to the browser.
bool is_renderable(const Fetched& page);

/// What the checks take from a rendering.
Rendered as_rendered(render::Rendering rendering);

}  // namespace amble::audit
