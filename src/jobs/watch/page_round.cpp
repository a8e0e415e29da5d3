#include "jobs/watch/page_round.hpp"

#include <algorithm>

#include "formats/url/domain.hpp"
#include "jobs/watch/missing_pages.hpp"
#include "jobs/watch/page_check.hpp"

namespace amble::watch {
namespace {

bool is_missing(const Standing& page) {
    return page.state == PageState::present && page.trouble &&
           page.trouble->kind == ProblemKind::not_found;
}

}  // namespace

PageRound::PageRound(VisitContext& context, const Source& source, SourceId source_id,
                     const DueRule& due, const PageFilter& filter, const SiteListing& listing,
                     SiteId owner)
    : context_(context),
      source_(source),
      source_id_(source_id),
      filter_(filter),
      listing_(listing),
      owner_(owner),
      pages_left_(context.engine.settings().site_max_pages.of(source.start.url.host())) {
    const bool takes_turns = pages_left_ || context.allowance.is_limited();
    each_standing(context.database(), source_id, [&](const Standing& page) {
        listed_.push_back(page.key);
        tried_ += page.tried_visit == context.visit ? 1U : 0U;
        has_missing_pages_ = has_missing_pages_ || is_missing(page);
        if (const std::optional<Due> why = due(page)) {
            due_.push_back({takes_turns ? page.tried_visit.value_or(VisitId()) : VisitId(), *why,
                            page.read_at.value_or(Time()), page.id});
        }
    });
    std::ranges::sort(listed_);
    std::ranges::make_heap(due_, std::greater());
    if (listing.own_lists().has_links()) {
        links_.emplace(context.database(), source, source_id, filter, listing.own_lists(),
                       [&listing](const Url& url) { return listing.is_on_site(url); });
    }
    context_.progress.queued += due_.size();
    fill();
}

void PageRound::fill() {
    const bool may_work = context_.engine.coordinator().may_work(owner_);
    while (may_work && !is_at_page_limit_ && open_ < most_open_ && !due_.empty()) {
        std::ranges::pop_heap(due_, std::greater());
        WatchedPage page = load_watched(context_.database(), due_.back().page);
        due_.pop_back();
        PageSetting setting{context_.visit, source_.name,
                            listing_.own_lists().origin_of(page.sitemap), links_.has_value()};
        if (request({context_.engine.workspace(), filter_, std::move(setting), std::move(page)})) {
            ++open_;
        } else {
            --context_.progress.queued;
        }
    }
    if (!may_work || is_at_page_limit_) {
        context_.progress.queued -= std::exchange(due_, {}).size();
    }
    if (may_work && open_ == 0 && std::exchange(has_missing_pages_, false)) {
        settle_missing_pages(context_.database(), source_id_, {context_.visit, source_.name},
                             listing_.has_lost_its_sitemaps(), context_.engine.loop().now());
    }
}

/// A document may be on any host of the site's domain, as on "files.example.com".
bool PageRound::is_wanted(const PageUpdate& update, const Url& url) const {
    return listing_.is_on_site(url) ||
           (update.setting().origin == Origin::linked_document &&
            registrable_domain(url.host()) == registrable_domain(source_.start.url.host()));
}

bool PageRound::may_ask_for(PageUpdate& update, const Url& url) {
    JobEnvironment& engine = context_.engine;
    const SiteId site = engine.sites().id_of(url.host());
    if (engine.has_left(site) || !engine.coordinator().may_work(owner_)) {
        return false;
    }
    // The gate would refuse it too, but only after it had counted towards `--max-pages`.
    const robots::Rules* rules = engine.rules_for(url);
    if (const auto verdict = rules ? rules->check(url) : robots::Verdict(); !verdict.allowed) {
        update.failed({ProblemKind::disallowed, std::string(verdict.rule)});
        return false;
    }
    most_open_ = engine.pace(site).policy().at_once;
    return true;
}

bool PageRound::request(PageRecorder recorder) {
    PageUpdate& update = recorder.update();
    const Url url = Url::parse(update.page().url).value();
    const bool is_document = update.setting().origin == Origin::linked_document;
    if (is_document ? filter_.urls.excludes(url.href()) : !filter_.urls.passes(url.href())) {
        if (update.setting().origin >= Origin::linked_page) {
            context_.database().run("UPDATE watched SET sitemap = NULL WHERE id = ?",
                                    update.page().id);
        }
        return false;
    }
    if (is_document && !is_wanted(update, url)) {
        update.failed({ProblemKind::elsewhere, "name such a document to have it watched"});
        return false;
    }
    if (!may_ask_for(update, url)) {
        return false;
    }
    if (pages_left_ == 0 || !context_.allowance.take(source_.name, tried_)) {
        is_at_page_limit_ = true;
        return false;
    }
    ++tried_;
    pages_left_ = pages_left_.transform([](std::uint64_t left) { return left - 1; });
    context_.pages.fetch(std::make_unique<PageCheck>(*this, std::move(recorder), url));
    return true;
}

bool PageRound::is_listed_elsewhere(const PageUpdate& update, const Url& target) const {
    const UrlKey key = key_of(target.href());
    return key != update.page().key &&
           (std::ranges::binary_search(listed_, key) || (links_ && links_->is_watched(key)));
}

bool PageRound::follow(PageRecorder& recorder, const Reply& redirect) {
    PageUpdate& update = recorder.update();
    const Url& target = redirect.redirect.value();
    const bool is_listed = is_listed_elsewhere(update, target);
    if (is_listed || !is_wanted(update, target) || filter_.urls.excludes(target.href())) {
        update.led_away(target, is_listed);
    } else if (redirect.has_too_many_redirects) {
        update.failed({ProblemKind::failing, redirect.fault()});
    } else if (may_ask_for(update, target)) {
        return true;
    }
    page_done(recorder);
    return false;
}

void PageRound::end_at_refresh(PageRecorder& recorder) {
    const Url& target = recorder.reading().leads_to.value();
    take_link({target});
    recorder.update().led_away(target, is_listed_elsewhere(recorder.update(), target));
    page_done(recorder);
}

void PageRound::take_link(const FoundLink& link) {
    if (const std::optional<WatchedId> page = links_ ? links_->add(link) : std::nullopt) {
        due_.push_back({.due = Due::never_read, .page = *page});
        std::ranges::push_heap(due_, std::greater());
        ++context_.progress.queued;
    }
}

void PageRound::page_done(const PageRecorder& recorder) {
    const WatchedPage& page = recorder.update().page();
    has_missing_pages_ = has_missing_pages_ || is_missing(page);
    if (!page.awaits_its_page() && page.detour.empty()) {
        for (const FoundLink& link : recorder.reading().links) {
            take_link(link);
        }
    }
    --open_;
    --context_.progress.queued;
    ++context_.progress.done;
    fill();
}

}  // namespace amble::watch
