#include "crawl/page_task.hpp"

#include "crawl/crawl.hpp"
#include "html/media_type.hpp"

namespace amble::crawl {
namespace {

Request request_for(Url url, const Turn& turn, PageKeeper& keeper) {
    Request request{.url = std::move(url),
                    .purpose = turn.is_asset() ? "asset" : "page",
                    .accept = std::string(turn.is_asset() ? accept_anything : accept_pages),
                    .referrer = turn.queued.provenance.referrer};
    if (turn.previous) {
        keeper.make_conditional(request, *turn.previous);
    }
    return request;
}

}  // namespace

PageTask::PageTask(Crawl& crawl, PageKeeper& keeper, Url url, Turn turn, ReadingRules rules)
    : Task(request_for(std::move(url), turn, keeper)),
      crawl_(crawl),
      keeper_(keeper),
      turn_(std::move(turn)),
      rules_(rules) {}

bool PageTask::wants_body(const ResponseHead& head) const {
    // The body of a refusal, whatever its type, may say why.
    if (turn_.is_asset() || head.status() >= 300) {
        return true;
    }
    const std::string type = html::media_type(head.find("Content-Type").value_or(""));
    return type.empty() || html::is_html_type(type);
}

void PageTask::examine(const Reply& reply) {
    choice_ = {};
    if (!turn_.is_asset() && reply.is_html()) {
        reading_ = read_html(request().url, reply.http.head, reply.content(), rules_);
    } else {
        reading_ = read_head(reply.http.head, rules_);
    }
    if (turn_.is_asset() && reply.media_type == "text/css") {
        reading_.leads = read_css(request().url, reply.content()).leads;
    }
    // An error page's links are its template's, and relative ones lead to more errors.
    if (!reply.is_success()) {
        reading_ = {.title = std::move(reading_.title), .wishes = reading_.wishes};
    }
}

void PageTask::before_archiving(Reply& reply) {
    choice_ = keeper_.choose(request(), turn_, reading_, reply);
}

void PageTask::answered(Reply& reply) {
    crawl_.answered(turn_, {request().url, reply, reading_, choice_});
}

void PageTask::refused(const Refusal& refusal) {
    crawl_.refused(turn_, refusal);
}

}  // namespace amble::crawl
