#pragma once

#include <optional>

#include "engine/page/page_task.hpp"
#include "jobs/crawl/crawl_item.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/difference.hpp"
#include "jobs/crawl/owner_preferences.hpp"
#include "jobs/crawl/page_recorder.hpp"
#include "jobs/crawl/reading.hpp"

namespace amble::crawl {

/// May run on any thread. `rendering` may be null.
Reading read_reply(const Url& url, const Reply& reply, const render::Rendering* rendering,
                   const ReadingRules& rules);

ReadingRules rules_for(const CrawlItem& item, const Url& url, const Settings& settings,
                       const Takings& takes);

/// What a task works with. It must outlive the task.
struct TaskContext {
    RunContext& run;
    const CrawlSettings& settings;
    PageRecorder& recorder;
    const OwnerPreferences& preferences;
};

/// Is told how a task went.
class TaskOwner {
public:
    virtual ~TaskOwner() = default;
    /// For each try.
    virtual void answered(CrawlItem& item, const PageRecorder::Answer& answer) = 0;
    /// After `answered`, for an item whose next try is the owner's to make. It may take the item.
    virtual void put_off(CrawlItem& /*item*/) {}
    virtual void refused(CrawlItem& item, const Refusal& refusal) = 0;
};

/// The request for an item of the frontier.
Request request_for(Url url, const CrawlItem& item, const TaskContext& context);

/// Reads the reply to one request, decides what is archived of it, and hands it to its owner.
class CrawlTask : public PageTask {
public:
    CrawlTask(TaskOwner& owner, const TaskContext& context, Request request, CrawlItem item);

    void annotate(warc::Notes& notes) const override;
    bool wants_body(const ResponseHead& head) const override;
    bool wants_rendering() const override { return item_.may_be_page(); }
    void rendered(RenderResult result) override;
    void examine(const Reply& reply) override;
    void before_archiving(Reply& reply) override;
    void answered(Reply& reply) override;
    void refused(const Refusal& refusal) override;

private:
    TaskOwner& owner_;
    const TaskContext& context_;
    CrawlItem item_;
    ReadingRules rules_;
    std::optional<EarlierVersion> earlier_;

    // Of the latest try.
    bool has_met_browser_ = false;
    std::optional<render::Rendering> rendering_;
    Reading reading_;
    Difference difference_;
    PageRecorder::Choice choice_;
};

}  // namespace amble::crawl
