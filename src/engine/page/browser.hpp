#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <unordered_set>

#include "engine/loop/job_environment.hpp"
#include "engine/page/reply_cache.hpp"
#include "engine/render/renderer.hpp"

namespace amble {

/// How a job wants its pages rendered.
struct RenderSettings {
    /// From `render::find_browser`.
    Path program;
    /// Its identity and timeout are the browser's.
    std::string start_host;
    bool mobile = false;
    bool screenshots = false;
    /// As in `render::Options`.
    bool scrolls = false;
    bool measures_overflow = true;
    bool marks_style = true;
    /// Called when the first page is rendered, by when the job knows where its start leads.
    std::function<render::RequestPolicy()> request_policy = [] { return render::RequestPolicy(); };
    /// Whether the job fetches pages from the host.
    std::function<bool(std::string_view host)> has_pages_on = [](std::string_view) { return true; };
};

/// For a job that reads pages as a visitor sees them: nothing without `--render`. Throws `Failure`
/// if there is no browser.
std::optional<RenderSettings> read_render_settings(const Settings& settings);

/// Renders pages, and answers their requests from the `ReplyCache`, and so through the gate.
///
/// A request waits here until its site has room, so that it is never sent if its page ends first.
/// One that is dropped unanswered is refused.
class Browser final : SubrequestQueue {
public:
    using Done = std::function<void(Result<render::Rendering>)>;

    /// The arguments must outlive it.
    Browser(JobEnvironment& engine, ReplyCache& cache, const RenderSettings& settings);
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser() override;

    /// `done` is called later, unless the browser is destroyed first. `Rendering::overflow` is
    /// that of a load as a phone: if need be a second one, from the stored copies.
    void render(const Url& url, const Reply& page, Done done);
    /// Loads a page again from the stored copies alone. False, and no call of `done`, if the
    /// archives have lost it.
    bool experiment(const Url& url, const ArchivedPage& page, const render::Experiment& experiment,
                    Done done);
    /// Hosts that had a named host's pace only because pages load from them get their own again.
    void return_borrowed_pace();

private:
    bool refill(SiteId site) override;
    void site_was_left(SiteId site) override { waiting_.erase(site); }
    bool is_busy() const override { return renderer_.pending() > 0; }

    render::Options options() const;
    void load(render::Document document, Done done);
    bool needs_phone_load(const Url& url, const render::Rendering& rendering);
    void confirm_overflow(render::Document document, render::Rendering first, Done done);
    void note_unanswered(const render::Rendering& rendering);
    void answer_from_store(const render::BrowserRequest& request, render::Reply& reply);
    void fetch(render::BrowserRequest request, const std::shared_ptr<render::Reply>& reply);
    Reuse reuse_for(const render::BrowserRequest& request);
    void borrow_pace(std::string_view host, SiteId site);

    RunContext& run_;
    Scheduler& scheduler_;
    ReplyCache& cache_;
    const RenderSettings& settings_;
    std::map<SiteId, std::deque<CacheRequest>> waiting_;
    std::set<SiteId> borrowers_;
    struct OpenPage {
        SiteId site;
        /// How often it has asked for each URL's data.
        StringMap<int> asked;
        bool is_from_store = false;
        std::optional<Url> lacking;
    };
    /// The pages of one template.
    struct Family {
        int phone_loads = 0;
        /// One overflowed on a phone, and not in a narrow window.
        bool has_surprised = false;
    };
    StringMap<Family> families_;
    /// The hashes of the URLs that pages had to do without at their first load.
    std::unordered_set<std::uint64_t> unanswered_;
    std::unordered_map<render::PageId, OpenPage> pages_;
    render::PageId last_page_;
    render::Renderer renderer_;
};

}  // namespace amble
