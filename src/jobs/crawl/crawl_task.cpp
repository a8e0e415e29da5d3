#include "jobs/crawl/crawl_task.hpp"

#include "base/text.hpp"
#include "formats/html/media_type.hpp"
#include "formats/url/suffix.hpp"
#include "jobs/crawl/last_tries.hpp"

namespace amble::crawl {
namespace {

/// "plan.pdf" for `attachment; filename="plan.pdf"`. Only its end is sure to be right.
std::string_view file_name_in(const ResponseHead& head) {
    const std::string_view value = head.find("Content-Disposition").value_or("");
    for (const std::string_view parameter : split(value, ";")) {
        if (starts_with_ignoring_case(parameter, "filename")) {
            const std::string_view name = split_once(parameter, '=').second;
            return name.substr(0, name.find_last_not_of('"') + 1);
        }
    }
    return {};
}

/// A camera's pictures, a feed of events or a radio station, none of which ever ends.
bool is_live_stream(const ResponseHead& head, std::string_view type) {
    return type == "multipart/x-mixed-replace" || type == "text/event-stream" ||
           head.find("icy-name") || head.find("icy-br");
}

}  // namespace

Reading read_reply(const Url& url, const Reply& reply, const render::Rendering* rendering,
                   const ReadingRules& rules) {
    // HTML in the place of a picture is an error page, whose own embeds lead to more errors.
    const bool is_page = reply.is_html() && (rules.follows_links || !has_non_page_suffix(url));
    const Served served{url, reply.http.head, reply.content(), rendering};
    Reading reading = is_page ? read_html(served, rules) : read_other(served, rules);
    // An error page's links are its template's, and relative ones lead to more errors.
    if (!reply.is_success()) {
        return {.title = std::move(reading.title), .preferences = reading.preferences};
    }
    return reading;
}

ReadingRules rules_for(const CrawlItem& item, const Url& url, const Settings& settings,
                       const Takings& takes) {
    return {settings.sites.of(url.host()).identity.name, takes, item.may_be_page()};
}

Request request_for(Url url, const CrawlItem& item, const TaskContext& context) {
    const CrawlSettings& settings = context.settings;
    const bool is_file =
        item.is_embed() || (settings.takes.any_files() && has_non_page_suffix(url));
    Request request{
        .url = std::move(url),
        .purpose = is_file ? "asset" : "page",
        .accept = std::string(item.is_embed() ? accept_anything : accept_pages),
        .referrer = item.queued.provenance.referrer,
        .may_be_download = !settings.is_broad && (is_file || settings.takes.any_files()),
        .redirects = item.queued.provenance.chain.size(),
        .earlier_tries = item.tries};
    // What a page's scripts show may change while the page stays as it is.
    if (item.previous && (item.previous->is_asset || !settings.renders)) {
        context.recorder.make_conditional(request, *item.previous);
    }
    return request;
}

CrawlTask::CrawlTask(TaskOwner& owner, const TaskContext& context, Request request, CrawlItem item)
    : PageTask(std::move(request)),
      owner_(owner),
      context_(context),
      item_(std::move(item)),
      rules_(
          rules_for(item_, this->request().url, context.run.settings(), context.settings.takes)) {
    if (item_.previous && item_.previous->was_served() && !item_.is_for_browser) {
        earlier_.emplace(context.run.workspace(), *item_.previous);
    }
}

void CrawlTask::annotate(warc::Notes& notes) const {
    const Provenance& provenance = item_.queued.provenance;
    notes.add(warc::note::depth, provenance.depth);
    notes.add_nonzero(warc::note::hops, std::ssize(provenance.chain));
    notes.add_nonzero(warc::note::from_start, provenance.from_start ? 1 : 0);
    notes.add_nonzero(warc::note::linked,
                      request().purpose == "asset" && !item_.is_embed() ? 1 : 0);
    context_.recorder.annotate(notes, context_.preferences.preferences_for(request().url), choice_);
}

bool CrawlTask::wants_body(const ResponseHead& head) const {
    const std::string type = html::media_type(head.find("Content-Type").value_or(""));
    // The body of a refusal, whatever its type, may say why.
    if (head.status() >= 300 || type.empty() || html::is_html_type(type)) {
        return true;
    }
    const Takings& takes = context_.settings.takes;
    const bool is_named = item_.queued.provenance.from_start && takes.whole_site;
    return !is_live_stream(head, type) &&
           (item_.is_embed() || is_named ||
            takes.takes_file(request().url, type, file_name_in(head)));
}

void CrawlTask::rendered(RenderResult result) {
    has_met_browser_ = true;
    // With no browser the page stays as it was served, and a later run renders it.
    if (result) {
        rendering_ = std::move(*result);
    }
}

void CrawlTask::examine(const Reply& reply) {
    if (!has_met_browser_) {
        choice_ = {};
    }
    reading_ = read_reply(request().url, reply, rendering_ ? &*rendering_ : nullptr, rules_);
    difference_ = {};
    if (earlier_ && reply.is_success()) {
        const bool has_html = rendering_ && rendering_->has_html();
        difference_ = earlier_->compare(
            reply, has_html ? std::optional<std::string_view>(rendering_->html) : std::nullopt);
    }
}

void CrawlTask::before_archiving(Reply& reply) {
    choice_ = context_.recorder.choose(request(), item_, reading_,
                                       context_.preferences.preferences_for(request().url), reply);
}

void CrawlTask::answered(Reply& reply) {
    if (!reply.status()) {
        choice_.of_site = context_.preferences.preferences_for(request().url);
    }
    ++item_.tries;
    const bool goes_later =
        is_worth_a_later_try(item_, reply, context_.run.sites().policy(reply.site));
    reply.will_retry = reply.will_retry || goes_later;
    owner_.answered(item_, {request().url, reply, reading_, choice_, difference_});
    if (choice_.earlier) {
        reply.place = choice_.earlier->place;
    }
    if (goes_later) {
        reply.will_retry = false;
        owner_.put_off(item_);
    }
}

void CrawlTask::refused(const Refusal& refusal) {
    owner_.refused(item_, refusal);
}

}  // namespace amble::crawl
