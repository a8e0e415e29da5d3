// What a reply, or a refusal, means for the crawl.

#include <fmt/core.h>

#include <algorithm>

#include "formats/html/page.hpp"
#include "formats/url/query.hpp"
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
    // The next try may be a 304, which needs the old row.
    if (reply.will_retry && item.previous) {
        return;
    }
    if (std::exchange(item.is_reserved, false)) {
        budget_.spend(item.site);
    }
    PageRow page = recorder_.row_for(item, answer);
    budget_.set_unfinished(item.queued.key, reply.will_retry);
    if (reply.will_retry) {
        recorder_.save(page, answer);
        return;
    }
    const Provenance& provenance = item.queued.provenance;
    if (provenance.from_start && !reply.redirect) {
        land_start(answer);
    }
    const NewOutlinks outlinks = sift(item, answer);
    traps::Verdict verdict;
    if (reply.kind() == ReplyKind::page && !page.is_asset && !item.previous) {
        verdict = traps_.learn({item.site, answer.url, provenance},
                               {reply.content(), outlinks.pages, repeats_own_host(answer)});
        page.notes.trap = verdict.trap;
    }
    recorder_.save(page, answer);
    tally_.add(page, reply, item.previous.get());
    if (listener_) {
        listener_(page, answer);
    }
    outcomes_.note_page(page, true);
    note_mirror(answer.url, page);
    if (reply.redirect && page.error.empty()) {
        follow_redirect(item, *reply.redirect);
    }
    queue_.add_outlinks(outlinks, answer.url.href(), item.depth(), verdict.trap_of_links);
    settle(item, Settled::done);
}

NewOutlinks Crawl::sift(const CrawlItem& item, const PageRecorder::Answer& answer) {
    if (answer.reading.has_unread_links) {
        engine_.log().warn(fmt::format("{} {}", answer.url.href(), html::too_many_links));
    }
    NewOutlinks outlinks = queue_.sift(answer.reading.outlinks, item.depth());
    // What a page embeds is part of it, and is withheld with it.
    if (answer.reply.is_withheld ||
        (preferences_.purpose() == robots::Purpose::ai_train &&
         answer.choice.preferences.has(robots::UsagePreference::noimageai))) {
        outlinks.assets.clear();
    }
    return outlinks;
}

void Crawl::note_mirror(const Url& url, const PageRow& page) {
    if (const auto mirror = settings_.crawls_mirrors ? std::nullopt : mirrors_.learn(url, page)) {
        engine_.log().info(fmt::format("{} is another name for {}, and is not crawled again",
                                       mirror->origin, mirror->original));
    }
}

void Crawl::land_start(const PageRecorder::Answer& answer) {
    const Url& url = answer.url;
    const Reply& reply = answer.reply;
    queue_.add_landing(url.host());
    if (!reply.is_success() && !answer.choice.is_unchanged) {
        std::string reason =
            fmt::format("the start URL {} gave: {}", url.href(), reply.outcome_text());
        const Settings& settings = engine_.settings();
        if (is_failure(reply.status()) && !is_trouble(reply.status()) &&
            !settings.secrets.empty() && !settings.secrets_for(url)) {
            reason += fmt::format("; --header and --basic-auth go there only if {} is a start URL",
                                  url.origin());
        }
        engine_.log().warn(reason);
        outcomes_.note_failed_start(reason);
    }
}

void Crawl::follow_redirect(const CrawlItem& item, const Url& target) {
    Provenance hop = item.queued.provenance;
    hop.kind = item.is_asset() ? QueuedAs::asset : QueuedAs::redirect;
    hop.chain.push_back(item.queued.key);
    const auto is_in_chain = [&](UrlKey key) {
        return std::ranges::find(hop.chain, key) != hop.chain.end();
    };
    Outlink outlink = outlink_to(without_tracking(target), item.is_asset());
    if (is_in_chain(outlink.key)) {
        outlink = outlink_to(target, item.is_asset());  // The site needs its session id.
    }
    if (is_in_chain(outlink.key)) {
        // The redirects lead back to an earlier URL. A cookie set on the way may change its answer.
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
            queue_.add_landing(target.host());
        }
    } else if (hop.from_start || queue_.frontier().would_gain(outlink.key, hop.depth)) {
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
        outcomes_.note_obstacle(item.site, reason);
    }
    if (is_private && !from_start && !tally_.skipped.contains(Skip::private_address)) {
        engine_.log().warn(reason);
    }
    skipped ? skip(item, *skipped) : settle(item, Settled::stays_queued);
}

}  // namespace amble::crawl
