#pragma once

#include "engine/loop/task.hpp"
#include "engine/page/page_task.hpp"
#include "jobs/crawl/owner_preferences.hpp"
#include "jobs/crawl/page_recorder.hpp"
#include "jobs/crawl/reading.hpp"

namespace amble::crawl {

class Crawl;

/// May run on any thread.
Reading read_reply(const Url& url, const Reply& reply, bool is_asset, const ReadingRules& rules);

/// Fetches and reads one page or asset, and hands the result to the crawl.
class CrawlTask final : public PageTask {
public:
    CrawlTask(Crawl& crawl, PageRecorder& recorder, const OwnerPreferences& preferences, Url url,
              CrawlItem item, ReadingRules rules);

    void annotate(warc::Notes& notes) const override;
    bool wants_body(const ResponseHead& head) const override;
    void examine(const Reply& reply) override;
    void before_archiving(Reply& reply) override;
    void answered(Reply& reply) override;
    void refused(const Refusal& refusal) override;

private:
    Crawl& crawl_;
    PageRecorder& recorder_;
    const OwnerPreferences& preferences_;
    CrawlItem item_;
    ReadingRules rules_;
    Reading reading_;
    PageRecorder::Choice choice_;
};

}  // namespace amble::crawl
