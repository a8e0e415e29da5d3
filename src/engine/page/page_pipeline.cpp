#include "engine/page/page_pipeline.hpp"

namespace amble {

/// Stands in for a task at the engine, and takes the task on to the browser once it has its page.
class PagePipeline::FetchToRender final : public Task {
public:
    FetchToRender(PagePipeline& pipeline, std::unique_ptr<PageTask> task)
        : Task(task->request()), pipeline_(pipeline), task_(std::move(task)) {}

    void sent() override { task_->sent(); }
    void annotate(warc::Notes& notes) const override { task_->annotate(notes); }
    bool wants_body(const ResponseHead& head) const override { return task_->wants_body(head); }
    void examine(const Reply& reply) override { task_->examine(reply); }
    void before_archiving(Reply& reply) override { task_->before_archiving(reply); }
    void refused(const Refusal& refusal) override { task_->refused(refusal); }

    void answered(Reply& reply) override {
        if (!reply.will_retry && pipeline_.would_render(*task_, reply)) {
            pipeline_.process(std::move(task_), reply);
        } else {
            task_->answered(reply);
        }
    }

private:
    void redirected(Request& hop) override {
        task_->move_on_to(hop.url);
        hop = task_->request();
    }

    PagePipeline& pipeline_;
    std::unique_ptr<PageTask> task_;
};

PagePipeline::PagePipeline(JobEnvironment& engine, std::optional<RenderSettings> rendering,
                           CacheStore* earlier_runs)
    : engine_(engine),
      rendering_(std::move(rendering)),
      cache_(engine, engine.workspace().archives(), earlier_runs) {}

PagePipeline::~PagePipeline() = default;

void PagePipeline::fetch(std::unique_ptr<PageTask> task) {
    if (rendering_ && task->wants_rendering()) {
        engine_.submit(std::make_unique<FetchToRender>(*this, std::move(task)));
    } else {
        engine_.submit(std::move(task));
    }
}

void PagePipeline::process(std::unique_ptr<PageTask> task, Reply reply) {
    const auto page = open_.insert(open_.end(), {std::move(task), std::move(reply)});
    would_render(*page->task, page->reply) ? render(page) : read(page);
}

bool PagePipeline::would_render(const PageTask& task, const Reply& reply) const {
    return rendering_ && task.wants_rendering() && reply.kind() == ReplyKind::page &&
           reply.status() == 200 && reply.http.cut != Cut::unwanted && !reply.is_withheld;
}

void PagePipeline::render(OpenPages::iterator page) {
    constexpr std::string_view no_browser = "there is no browser";
    if (browser_failure_ || size_of(page->reply.content()) > render::Options().max_html) {
        page->task->rendered(std::unexpected(browser_failure_ ? no_browser : "it is too large"));
        read(page);
        return;
    }
    if (!browser_) {
        browser_.emplace(engine_, cache_, *rendering_);
    }
    browser_->render(page->task->request().url, page->reply,
                     [=, this](Result<render::Rendering> rendering) {
                         if (rendering) {
                             page->task->rendered(std::move(*rendering));
                         } else {
                             browser_failure_ = rendering.error();
                             page->task->rendered(std::unexpected(no_browser));
                         }
                         read(page);
                     });
}

void PagePipeline::read(OpenPages::iterator page) {
    engine_.thread_pool().add({.run = [&open = *page] { open.task->examine(open.reply); },
                               .then = [this, page] { record(page); },
                               .size = size_of(page->reply.content())});
}

void PagePipeline::record(OpenPages::iterator page) {
    OpenPage ended = std::move(*page);
    open_.erase(page);
    ended.task->answered(ended.reply);
}

void PagePipeline::finish() {
    browser_.reset();
    while (!open_.empty()) {
        OpenPage& page = open_.front();
        page.task->rendered(std::unexpected("the run ended first"));
        page.task->examine(page.reply);
        record(open_.begin());
    }
}

}  // namespace amble
