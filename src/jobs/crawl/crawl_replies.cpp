// What a reply, or a refusal, means for the crawl.

#include <fmt/core.h>

#include <algorithm>

#include "base/decompress.hpp"
#include "formats/html/page.hpp"
#include "formats/url/query.hpp"
#include "formats/url/suffix.hpp"
#include "jobs/crawl/changes.hpp"
#include "jobs/crawl/crawl.hpp"

namespace amble::crawl {
namespace {

/// Whether another URL on the page's host had the same body.
bool repeats_own_host(const PageRecorder::Answer& answer) {
    const auto& earlier = answer.choice.earlier;
    const auto url = earlier ? Url::parse(earlier->original.url) : std::nullopt;
    return url && *url != answer.url && url->authority() == answer.url.authority();
}

std::optional<Skip> skip_for(Refusal::Kind kind) {
    switch (kind) {
        case Refusal::Kind::disallowed:
            return Skip::disallowed;
        case Refusal::Kind::excluded:
            return Skip::excluded;
        case Refusal::Kind::private_address:
            return Skip::private_address;
        case Refusal::Kind::blocklisted:
            return Skip::blocklisted;
        default:
            return std::nullopt;
    }
}

}  // namespace

void Crawl::answered(CrawlItem& item, const PageRecorder::Answer& answer) {
    const Reply& reply = answer.reply;
    time_.note_response(reply.ended_at - reply.started_at);
    // The next try may be a 304, which needs the old row.
    if (reply.will_retry && item.previous) {
        return;
    }
    const Role role = count_as(item, role_of(item, answer.url, reply, settings_.takes));
    PageRow page = recorder_.row_for(item, answer, role);
    budget_.set_unfinished(item.queued.key, reply.will_retry);
    if (reply.will_retry) {
        recorder_.save(page, item, answer);
        return;
    }
    if (item.queued.provenance.from_start) {
        land_start(item, answer);
    }
    const NewOutlinks outlinks = sift(page, answer);
    Finder finder = Finder::of(page);
    if (!item.is_embed() && !item.previous) {
        const traps::Verdict verdict = learn(item, answer, outlinks);
        page.notes.trap = verdict.trap;
        finder.trap = verdict.trap_of_links;
    } else {
        finder.trap.reset();
    }
    recorder_.save(page, item, answer);
    note_page(item, page, answer);
    if (reply.redirect && page.error.empty()) {
        follow_redirect(item, *reply.redirect);
    }
    queue_.add_outlinks(outlinks, finder);
    settle(item, Settled::done);
}

/// Keeps the page budget in step with the row that the item is about to get. A frame or a file that
/// proves to be a page beyond the limits is kept all the same, as a document.
Role Crawl::count_as(CrawlItem& item, Role role) {
    if (role != Role::page) {
        if (std::exchange(item.is_counted, false)) {
            budget_.uncount(item.site);
        }
        return role;
    }
    if (item.is_counted) {
        return role;
    }
    if (!std::exchange(item.is_reserved, false)) {
        const auto max_depth = max_depth_of(item.site);
        if (!budget_.has_room(item.site) || (max_depth && item.frame_depth > max_depth)) {
            return Role::document;
        }
        budget_.reserve(item.site);
    }
    budget_.spend(item.site);
    item.is_counted = true;
    return role;
}

traps::Verdict Crawl::learn(const CrawlItem& item, const PageRecorder::Answer& answer,
                            const NewOutlinks& outlinks) {
    const Reply& reply = answer.reply;
    const traps::Step step{item.site, answer.url, item.queued.provenance};
    if (reply.kind() == ReplyKind::document && reply.http.cut != Cut::unwanted) {
        return {.trap = traps_.learn_from_document(step, repeats_own_host(answer))};
    }
    if (reply.kind() != ReplyKind::page) {
        return {};
    }
    const bool is_noindex = answer.reading.preferences.has(robots::UsagePreference::noindex);
    const bool is_rendered = !answer.reading.rendering.empty();
    // The pages of an app are all one shell, and differ only as the browser shows them.
    const std::string rendered =
        is_rendered ? decompress(Codec::gzip, answer.reading.rendering, Bytes::unlimited()).data
                    : "";
    return traps_.learn(step, {is_rendered ? rendered : reply.content(), outlinks.pages,
                               !is_rendered && repeats_own_host(answer), is_noindex});
}

/// For a row that has been saved.
void Crawl::note_page(const CrawlItem& item, const PageRow& page,
                      const PageRecorder::Answer& answer) {
    const PageRow* previous = item.previous.get();
    // A URL that is only asked for again, such as under a higher cap, is no news.
    const auto round = previous || !item.is_known ? refresh_.round() : std::nullopt;
    const auto change = round ? change_in(page, previous, answer.difference, *round) : std::nullopt;
    if (change) {
        changes_table.save(database_, *change);
    }
    if (round && !page.is_asset) {
        refresh_.count_page();
    }
    if (!change || change->kind != "gone") {
        const bool is_unchanged = previous && page.status == previous->status &&
                                  page.status < 400 && page.redirect_to == previous->redirect_to &&
                                  answer.difference.weight == Difference::Weight::none;
        tally_.add(page, answer.reply, is_unchanged);
    }
    if (page.truncated || page.notes.shortfall != Shortfall::none) {
        skippers_.insert(item.site);
    }
    if (listener_) {
        listener_(page, answer);
    }
    outcomes_.note_page(page, true);
    note_mirror(answer.url, page);
}

NewOutlinks Crawl::sift(const PageRow& page, const PageRecorder::Answer& answer) {
    if (answer.reading.shortfall == Shortfall::too_many_links) {
        engine_.log().warn(fmt::format("{} {}", answer.url.href(), html::too_many_links));
    }
    NewOutlinks outlinks = queue_.sift(answer.reading.outlinks, Finder::of(page));
    // What a page embeds is part of it, and is withheld with it.
    if (answer.reply.is_withheld ||
        (preferences_.purpose() == robots::Purpose::ai_train &&
         answer.choice.preferences.has(robots::UsagePreference::noimageai))) {
        outlinks.embeds.clear();
    }
    if (!page.is_asset) {
        const auto is_here = [&](const Url* embed) { return embed->host() == answer.url.host(); };
        time_.note_page(static_cast<std::size_t>(std::ranges::count_if(outlinks.embeds, is_here)));
    }
    return outlinks;
}

void Crawl::note_mirror(const Url& url, const PageRow& page) {
    if (const auto mirror = settings_.crawls_mirrors ? std::nullopt : mirrors_.learn(url, page)) {
        engine_.log().info(fmt::format("{} is another name for {}, and is not crawled again",
                                       mirror->origin, mirror->original));
    }
}

void Crawl::land_start(const CrawlItem& item, const PageRecorder::Answer& answer) {
    const Url& url = answer.url;
    const Reply& reply = answer.reply;
    if (reply.redirect) {
        // A site that has moved sends its home page to the new one's, and that may lead on to
        // "/en/".
        if (url.target() == "/") {
            queue_.add_landing(url.host());
        }
        return;
    }
    const std::string landing = queue_.scope().landing_at(url);
    const bool is_elsewhere = !queue_.scope().is_on_known_domain(url.host());
    if (queue_.add_landing(landing) && landing != url.host()) {
        if (is_elsewhere) {
            engine_.log().warn(
                fmt::format("a start URL leads to {}, so only that part of {} is crawled; for all "
                            "of it, name {}/",
                            url.href(), url.host(), url.origin()));
        } else {
            sitemaps_.want(item.site, url, true);  // What they list there lay outside the scope.
        }
    }
    if (!reply.is_success() && !answer.choice.is_unchanged) {
        std::string reason =
            fmt::format("the start URL {} gave: {}", url.href(), reply.outcome_text());
        const Settings& settings = engine_.settings();
        if (is_failure(reply.status()) && !is_trouble(reply.status()) &&
            !settings.secrets.empty() && !settings.secrets_for(url)) {
            reason += fmt::format(
                "; --header, --basic-auth and --cookies go there only if {} is a start URL",
                url.origin());
        }
        engine_.log().warn(reason);
        outcomes_.note_failed_start(reason);
    }
}

/// A site's own link to a download often leads on to a storage service. That is as much a part of
/// the site as what its pages embed.
Outlink Crawl::hop_to(const CrawlItem& item, Url target) const {
    const Takings& takes = settings_.takes;
    const bool is_stored_elsewhere = takes.whole_site && !item.queued.provenance.from_start &&
                                     has_non_page_suffix(target) && takes.takes_link(target) &&
                                     !queue_.scope().contains(target);
    return item.is_embed() || is_stored_elsewhere ? embed_of(std::move(target))
                                                  : link_to(std::move(target), takes);
}

void Crawl::follow_redirect(const CrawlItem& item, const Url& target) {
    Provenance hop = item.queued.provenance;
    hop.chain.push_back(item.queued.key);
    const auto is_in_chain = [&](UrlKey key) {
        return std::ranges::find(hop.chain, key) != hop.chain.end();
    };
    Outlink outlink = hop_to(item, without_tracking(target));
    if (is_in_chain(outlink.key)) {
        outlink = hop_to(item, target);  // The site needs its session id.
    }
    hop.kind = outlink.is_embed() ? QueuedAs::asset : QueuedAs::redirect;
    hop.depth = outlink.is_embed() && !item.is_embed() ? 0 : hop.depth;
    if (is_in_chain(outlink.key)) {
        // The redirects lead back to an earlier URL. A cookie set on the way may change its answer,
        // and so may another spelling.
        if (engine_.coordinator().site_of(outlink.url.host())) {
            mark_unfinished(database_, outlink.key);
            budget_.set_unfinished(outlink.key, true);
        }
        queue_.add(outlink.url, hop);
    } else if (const auto reason =
                   hop.from_start ? queue_.judge_start_hop(outlink) : queue_.judge_hop(outlink)) {
        queue_.skip(outlink, *reason);
    } else if (queue_.frontier().is_taken(outlink.key)) {
        if (hop.from_start) {
            queue_.add_landing(queue_.scope().landing_at(target));
        }
    } else if (hop.from_start || queue_.frontier().would_gain(outlink.key, hop.kind, hop.depth)) {
        queue_.add(outlink.url, hop);
    }
}

void Crawl::refused(CrawlItem& item, const Refusal& refusal) {
    if (refusal.kind == Refusal::Kind::handed_over) {
        settle(item, Settled::stays_queued);
        return;
    }
    const std::optional<Skip> skipped = skip_for(refusal.kind);
    const bool is_private = skipped == Skip::private_address;
    const bool from_start = item.queued.provenance.from_start;
    const std::string reason = refusal.explain(item.queued.url);
    if (from_start) {
        outcomes_.note_failed_start(reason);
    }
    if (skipped && !is_private) {
        from_start ? engine_.log().warn(reason) : engine_.log().info(reason);
    } else {
        outcomes_.note_obstacle(item.site, reason, item.is_embed());
    }
    if (is_private && !from_start && !tally_.skipped.contains(Skip::private_address)) {
        engine_.log().warn(reason);
    }
    if (skipped) {
        skip(item, *skipped);
    } else {
        queue_.skipped().add(item.queued.url, GapCause::unreachable);
        settle(item, Settled::stays_queued);
    }
}

}  // namespace amble::crawl
