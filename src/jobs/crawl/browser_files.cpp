#include "jobs/crawl/browser_files.hpp"

namespace amble::crawl {
namespace {

/// Other requests may get other answers from one URL, and a row can hold only one.
bool is_plain_get(const CacheRequest& wanted) {
    return wanted.request.method == "GET" && wanted.variant.empty();
}

/// For a request whose reply is archived, or withheld, but gets no row.
class RowlessTask final : public CrawlTask {
public:
    using CrawlTask::CrawlTask;

    void annotate(warc::Notes& /*notes*/) const override {}
};

}  // namespace

bool is_browsers_file(const Url& url, const Reply& reply, const CrawlScope& scope) {
    return (reply.kind() != ReplyKind::page && reply.kind() != ReplyKind::redirect) ||
           !scope.contains(url);
}

std::optional<CacheEntry> BrowserFiles::find(CacheKey /*key*/, const CacheRequest& wanted) const {
    const std::string& url = wanted.request.url.href();
    const auto row =
        is_plain_get(wanted) ? find_page(context_.run.database(), key_of(url)) : std::nullopt;
    if (!row || row->url != url || !row->was_served() || !row->place || row->unfinished ||
        row->truncated || row->notes.shortfall == Shortfall::dropped || refresh_.is_stale(*row)) {
        return std::nullopt;
    }
    return CacheEntry{.place = row->place, .fetched_at = row->fetched_at};
}

std::unique_ptr<Task> BrowserFiles::recorder_for(const CacheRequest& wanted) {
    Request request = wanted.request;
    request.may_be_download = !context_.settings.is_broad;
    const std::string& url = request.url.href();
    CrawlItem item{.site = context_.run.sites().id_of(request.url.host()), .is_for_browser = true};
    item.queued.provenance = {.kind = QueuedAs::asset, .referrer = request.referrer};
    askers_[item.site] = request.owner.value_or(item.site);
    TaskOwner& owner = *this;
    if (!is_plain_get(wanted)) {
        return std::make_unique<RowlessTask>(owner, context_, std::move(request), std::move(item));
    }
    item.queued.url = url;
    item.queued.key = key_of(url);
    return std::make_unique<CrawlTask>(owner, context_, std::move(request), std::move(item));
}

void BrowserFiles::answered(CrawlItem& item, const PageRecorder::Answer& answer) {
    const Reply& reply = answer.reply;
    if (item.queued.url.empty() || reply.will_retry ||
        !is_browsers_file(answer.url, reply, queue_.scope())) {
        return;
    }
    const std::optional<PageRow> old = find_page(context_.run.database(), item.queued.key);
    // The row of a page or a document is the crawl's own to write.
    if (old && !old->is_embed()) {
        return;
    }
    PageRow file = context_.recorder.row_for(item, answer, Role::embed);
    context_.recorder.save(file, item, answer);
    tally_.add(file, reply, old && old->notes.body && old->notes.body == file.notes.body);
    if (queue_.frontier().take_out_of_turn(item.site, item.queued.key)) {
        queue_.count_out(item.site);
    }
    if (!reply.is_withheld) {
        const Finder finder = Finder::of(file);
        queue_.add_outlinks(queue_.sift(answer.reading.outlinks, finder), finder);
    }
}

SiteId BrowserFiles::asker_of(SiteId site) const {
    const auto found = askers_.find(site);
    return found == askers_.end() ? site : found->second;
}

}  // namespace amble::crawl
