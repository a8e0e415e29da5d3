#pragma once

#include "engine/loop/task.hpp"
#include "jobs/crawl/crawl_item.hpp"
#include "jobs/crawl/page_recorder.hpp"
#include "jobs/crawl/reading.hpp"

namespace amble::crawl {

class Crawl;

/// May run on any thread.
Reading read_reply(const Url& url, const Reply& reply, bool is_asset, const ReadingRules& rules);

/// Fetches and reads one page or asset, and hands the result to the crawl.
class PageTask final : public Task {
public:
    PageTask(Crawl& crawl, PageRecorder& recorder, Url url, CrawlItem item, ReadingRules rules);

    void annotate(warc::Notes& notes) const override;
    bool wants_body(const ResponseHead& head) const override;
    void examine(const Reply& reply) override;
    void before_archiving(Reply& reply) override;
    void answered(Reply& reply) override;
    void refused(const Refusal& refusal) override;

private:
    Crawl& crawl_;
    PageRecorder& recorder_;
    CrawlItem item_;
    ReadingRules rules_;
    Reading reading_;
    PageRecorder::Choice choice_;
};

}  // namespace amble::crawl
