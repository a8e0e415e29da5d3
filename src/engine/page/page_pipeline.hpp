#pragma once

#include <list>
#include <memory>
#include <optional>

#include "engine/loop/job_environment.hpp"
#include "engine/page/browser.hpp"
#include "engine/page/page_task.hpp"
#include "engine/page/reply_cache.hpp"

namespace amble {

/// The one way in which a job gets a page:
///
///     fetch, and follow redirects ─► render, if asked ─► read ─► record
///
/// The engine does the first, a hop at a time through the gate, and says what the reply is
/// (`ReplyKind`). The job's `PageTask` does the last two. Only this class uses the browser.
class PagePipeline {
public:
    /// The arguments must outlive it. Without `rendering` it has no browser, and without
    /// `earlier_runs` its cache lasts for this run.
    explicit PagePipeline(JobEnvironment& engine, std::optional<RenderSettings> rendering = {},
                          CacheStore* earlier_runs = nullptr);
    PagePipeline(const PagePipeline&) = delete;
    PagePipeline& operator=(const PagePipeline&) = delete;
    ~PagePipeline();

    /// Takes the task through all the steps. It is never called back from within this call.
    void fetch(std::unique_ptr<PageTask> task);
    /// The same from the second step on, for a reply that the job has from `cache()`.
    void process(std::unique_ptr<PageTask> task, Reply reply);

    /// What the browser loads its pages' files from. A job that wants those files too shares it.
    ReplyCache& cache() { return cache_; }
    /// Null until a page has needed it.
    Browser* browser() { return browser_ ? &*browser_ : nullptr; }
    /// Set if the browser cannot be started. Pages are then read as they were served.
    const std::optional<Error>& browser_failure() const { return browser_failure_; }

    /// Call it after the run. It ends the browser, and has the pages that were still in it read and
    /// recorded as they were served.
    void finish();

private:
    class FetchToRender;

    /// A page that is in the browser or being read.
    struct OpenPage {
        std::unique_ptr<PageTask> task;
        Reply reply;
    };
    using OpenPages = std::list<OpenPage>;

    bool would_render(const PageTask& task, const Reply& reply) const;
    void render(OpenPages::iterator page);
    void read(OpenPages::iterator page);
    void record(OpenPages::iterator page);

    JobEnvironment& engine_;
    std::optional<RenderSettings> rendering_;
    ReplyCache cache_;
    OpenPages open_;
    std::optional<Error> browser_failure_;
    /// Last, since it calls back into all the above.
    std::optional<Browser> browser_;
};

}  // namespace amble
