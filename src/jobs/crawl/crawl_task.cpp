#include "jobs/crawl/crawl_task.hpp"

#include "formats/html/media_type.hpp"
#include "jobs/crawl/crawl.hpp"

namespace amble::crawl {
namespace {

Request request_for(Url url, const CrawlItem& item, PageRecorder& recorder) {
    Request request{.url = std::move(url),
                    .purpose = item.is_asset() ? "asset" : "page",
                    .accept = std::string(item.is_asset() ? accept_anything : accept_pages),
                    .referrer = item.queued.provenance.referrer,
                    .redirects = item.queued.provenance.chain.size()};
    if (item.previous) {
        recorder.make_conditional(request, *item.previous);
    }
    return request;
}

}  // namespace

Reading read_reply(const Url& url, const Reply& reply, bool is_asset, const ReadingRules& rules) {
    Reading reading = !is_asset && reply.is_html()
                          ? read_html(url, reply.http.head, reply.content(), rules)
                          : read_head(reply.http.head, rules);
    if (is_asset && reply.media_type == "text/css") {
        reading.outlinks = read_css(url, reply.content()).outlinks;
    }
    // An error page's links are its template's, and relative ones lead to more errors.
    if (!reply.is_success()) {
        return {.title = std::move(reading.title), .preferences = reading.preferences};
    }
    return reading;
}

CrawlTask::CrawlTask(Crawl& crawl, PageRecorder& recorder, const OwnerPreferences& preferences,
                     Url url, CrawlItem item, ReadingRules rules)
    : PageTask(request_for(std::move(url), item, recorder)),
      crawl_(crawl),
      recorder_(recorder),
      preferences_(preferences),
      item_(std::move(item)),
      rules_(rules) {}

void CrawlTask::annotate(warc::Notes& notes) const {
    const Provenance& provenance = item_.queued.provenance;
    notes.add(warc::note::depth, provenance.depth);
    notes.add_nonzero(warc::note::hops, std::ssize(provenance.chain));
    notes.add_nonzero(warc::note::from_start, provenance.from_start ? 1 : 0);
    recorder_.annotate(notes, preferences_.preferences_for(request().url), choice_);
}

bool CrawlTask::wants_body(const ResponseHead& head) const {
    // The body of a refusal, whatever its type, may say why.
    if (item_.is_asset() || head.status() >= 300) {
        return true;
    }
    const std::string type = html::media_type(head.find("Content-Type").value_or(""));
    return type.empty() || html::is_html_type(type);
}

void CrawlTask::examine(const Reply& reply) {
    choice_ = {};
    reading_ = read_reply(request().url, reply, item_.is_asset(), rules_);
}

void CrawlTask::before_archiving(Reply& reply) {
    choice_ = recorder_.choose(request(), item_, reading_,
                               preferences_.preferences_for(request().url), reply);
}

void CrawlTask::answered(Reply& reply) {
    if (!reply.status()) {
        choice_.of_site = preferences_.preferences_for(request().url);
    }
    crawl_.answered(item_, {request().url, reply, reading_, choice_});
}

void CrawlTask::refused(const Refusal& refusal) {
    crawl_.refused(item_, refusal);
}

}  // namespace amble::crawl
