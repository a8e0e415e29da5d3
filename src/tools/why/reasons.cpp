// Why a URL or a host was never requested. A job keeps no record of each URL that it passes over,
// which would cost more than the crawl, so this works it out from what the job did keep.

#include <fmt/format.h>

#include <algorithm>

#include "engine/render/trackers.hpp"
#include "engine/settings/host_scope.hpp"
#include "engine/store/packed_links.hpp"
#include "engine/store/site_rows.hpp"
#include "engine/store/start_rows.hpp"
#include "formats/robots/directives.hpp"
#include "formats/url/domain.hpp"
#include "formats/url/query.hpp"
#include "jobs/crawl/crawl_scope.hpp"
#include "jobs/crawl/traps/mirrors.hpp"
#include "jobs/watch/watched_rows.hpp"
#include "results/verify/restriction_checker.hpp"
#include "tools/why/records.hpp"
#include "tools/why/run_flags.hpp"

namespace amble::why {
namespace {

/// A page that links to the subject.
struct Outlink {
    std::string page;
    Url target;
    bool is_followed = false;
    bool is_embedded = false;
};

class Inquiry {
public:
    Inquiry(const Answer& answer, Records& records)
        : records_(records),
          memory_(records.memory()),
          is_host_(answer.question.subject.urls.empty()),
          host_(answer.question.subject.host),
          time_(answer.question.at.value_or(Time::max())),
          url_(is_host_ ? records.likeliest({Url::parse("https://" + host_).value(),
                                             Url::parse("http://" + host_).value()})
                        : Url::parse(answer.subject).value()),
          run_(records.log_reader().run_at(time_)),
          flags_(run_.settings, memory_.job(), host_),
          crawl_(memory_.job().keeps_frontier ? std::optional(flags_.of_a_crawl()) : std::nullopt) {
    }

    /// What keeps the job away, whether or not it has been there.
    std::vector<Reason> obstacles() {
        std::vector<Reason> reasons;
        for (auto reason : {exclusion(), blocklist(), robots(), site_left()}) {
            if (reason) {
                reasons.push_back(std::move(*reason));
            }
        }
        return reasons;
    }

    /// For a subject with no obstacle.
    Reason how_it_was_missed() {
        if (!memory_.job().stores_links) {
            return missed_by_a_watch();
        }
        const std::optional<Outlink> outlink = find_outlink();
        if (outlink) {
            if (auto reason = rule_against(*outlink)) {
                reason->text =
                    fmt::format("{} leads {}, but {}.", outlink->page,
                                is_host_ ? "to " + outlink->target.href() : "there", reason->text);
                return *reason;
            }
        }
        if (is_queued()) {
            return held_in_queue();
        }
        if (outlink) {
            return {
                "left-out",
                fmt::format("{} leads there, but the job has no record of why it passed it over.{}",
                            outlink->page, flags_.limits())};
        }
        return {"unknown", "No page that the job has read leads there."};
    }

private:
    std::optional<Reason> exclusion() const {
        const ExclusionList list = memory_.exclusions();
        if (const Exclusion* entry = is_host_ ? list.covering(host_) : list.forbidding(url_)) {
            return Reason{"excluded",
                          entry->explain() +
                              (entry->since ? ", since " + format_time(*entry->since) : "") + "."};
        }
        for (const Restriction& order : memory_.log_reader().restrictions(run_)) {
            const bool bars = order.kind == Restriction::Kind::exclusion ||
                              order.kind == Restriction::Kind::skip ||
                              (order.kind == Restriction::Kind::home_only && url_.target() != "/");
            if (bars && verify::lies_within(host_, order.host) &&
                order.holds_at(std::min(time_, Time::max() - 1s))) {
                const bool is_skip = order.kind == Restriction::Kind::skip;
                return Reason{
                    is_skip ? "skipped" : "excluded",
                    fmt::format("The operator {} {} at {}.", is_skip ? "skipped" : "excluded",
                                order.host, format_time(order.since))};
            }
        }
        return std::nullopt;
    }

    std::optional<Reason> blocklist() const {
        const std::string file = flags_.blocklist_against(url_);
        return file.empty() ? std::nullopt
                            : std::optional(Reason{
                                  "blocklist", fmt::format("It is on the --blocklist, {}.", file)});
    }

    std::optional<Reason> robots() {
        std::optional<Reason> reason = records_.robots_against(url_, time_);
        if (reason && is_host_ && reason->id == "robots") {
            reason->text = "Its home page is closed. " + reason->text;
        }
        return reason;
    }

    std::optional<Reason> site_left() const {
        const bool by_domain =
            run_.snapshots && run_.snapshots->general.named_policy.unit != SiteUnit::host;
        const std::string why =
            find_site(memory_.database(), by_domain ? registrable_domain(host_) : host_)
                .value_or(SiteRow())
                .reason;
        if (why.empty()) {
            return std::nullopt;
        }
        return Reason{"site-left", fmt::format("The last run left the site: {}.", why)};
    }

    Reason missed_by_a_watch() {
        const std::string listing = records_.listing_of(url_.href());
        if (listing.empty()) {
            const std::string filter = flags_.filter_against(url_, true);
            return filter.empty()
                       ? Reason{"unlisted", "Nothing that the watch has read lists it."}
                       : Reason{"filter", fmt::format("A watch leaves it out: {}.", filter)};
        }
        const std::string trouble = watch::load_trouble(memory_.database(), url_.href());
        return trouble.empty()
                   ? Reason{"queued",
                            fmt::format("It is listed in {}, and its turn has not come.{}", listing,
                                        flags_.limits())}
                   : Reason{"left-out",
                            fmt::format("It is listed in {}, but: {}.", listing, trouble)};
    }

    bool is_subject(std::string_view url) const {
        return is_host_ ? verify::lies_within(verify::host_in(url), host_)
                        : key_of(url) == key_of(url_.href());
    }

    std::optional<Outlink> outlink_in(const UnpackedLinks& links, bool is_nofollow) const {
        std::optional<Outlink> outlink;
        for (const html::Link& link : links.links) {
            const std::string& target = links.targets.at(link.target);
            if (outlink ? target != outlink->target.href() : !is_subject(target)) {
                continue;
            }
            outlink = outlink.value_or(Outlink{.target = Url::parse(target).value_or(url_)});
            const bool is_embed =
                link.kind == html::LinkKind::embed ||
                (link.kind == html::LinkKind::frame && crawl_ && crawl_->takes.embeds);
            outlink->is_embedded = outlink->is_embedded || is_embed;
            outlink->is_followed = outlink->is_followed ||
                                   !(is_embed || is_nofollow || robots::rel_is_nofollow(link.rel));
        }
        return outlink;
    }

    /// The first link that could be followed, or else the first.
    std::optional<Outlink> find_outlink() {
        if (const std::string from = memory_.redirector_of(url_.href()); !from.empty()) {
            return Outlink{from, url_, true};
        }
        std::optional<Outlink> first;
        memory_.search_links(url_.href(), [&](const LinkingPage& page) {
            auto outlink = outlink_in(unpack_links(page.packed), page.nofollow);
            if (outlink && (!first || outlink->is_followed)) {
                outlink->page = page.url;
                first = std::move(outlink);
            }
            return first && first->is_followed;
        });
        return first;
    }

    /// An audit keeps no list of its hosts.
    bool is_in_audits_scope(std::string_view host) const {
        if (flags_.says("scope", "any") || flags_.says("external", "true")) {
            return true;
        }
        HostScope scope(flags_.says("scope", "domain") ? Scope::domain : Scope::host);
        for (const Start& start : load_starts(memory_.database())) {
            scope.add(start.url.host());
        }
        return scope.contains(host) || has_pages_of(memory_.database(), host);
    }

    bool is_in_scope(const Outlink& outlink) const {
        if (!crawl_) {
            return is_in_audits_scope(outlink.target.host());
        }
        return outlink.is_embedded ||
               crawl::CrawlScope(crawl_->scope, memory_.database()).contains(outlink.target);
    }

    /// Its text is a clause.
    std::optional<Reason> rule_against(const Outlink& outlink) const {
        if (!is_in_scope(outlink)) {
            return Reason{"scope", "it is outside the job's scope"};
        }
        if (std::string filter = flags_.filter_against(outlink.target, !outlink.is_embedded);
            !filter.empty()) {
            return Reason{"filter", std::move(filter)};
        }
        if (!crawl_) {
            return std::nullopt;
        }
        return outlink.is_embedded ? rule_against_embed(outlink.target)
                                   : rule_against_link(outlink);
    }

    std::optional<Reason> rule_against_embed(const Url& url) const {
        if (!crawl_->takes.embeds) {
            return Reason{"not-a-page", "this crawl takes nothing that pages embed"};
        }
        if (render::is_tracking_service(url) || render::is_collection_request("GET", url)) {
            return Reason{"tracker", "it belongs to an analytics or advertising service"};
        }
        return std::nullopt;
    }

    std::optional<Reason> rule_against_link(const Outlink& outlink) const {
        if (is_action(outlink.target) || is_search(outlink.target)) {
            return Reason{"action", "it looks like a search or an action, such as logging out"};
        }
        if (!crawl_->takes.takes_link(outlink.target)) {
            return Reason{"not-a-page", "by its suffix it is a file that this crawl leaves out"};
        }
        if (!outlink.is_followed && !crawl_->takes.follows_nofollow) {
            return Reason{"nofollow", "the link is marked nofollow"};
        }
        if (outlink.target.query() && !crawl_->follows_queries) {
            return Reason{"query", "it has a query, which this crawl does not follow"};
        }
        return std::nullopt;
    }

    /// A crawl keeps in its queue what it passed over when its turn came.
    Reason held_in_queue() const {
        const std::string original = traps::find_original(memory_.database(), url_.origin());
        if (!original.empty() && !flags_.says("mirrors", "true")) {
            return {"mirror", fmt::format("Its site proved to be a mirror of {}.", original)};
        }
        if (const auto trap =
                memory_.trap_holding(url_, crawl_ ? crawl_->trap_limit : std::nullopt)) {
            return {"trap", fmt::format("It is part of a trap that the crawl closed, {}: {}.",
                                        traps::words_for(trap->kind), trap->pattern)};
        }
        const bool has_purpose =
            !flags_.given("purpose").empty() && !flags_.says("purpose", "none");
        return {"queued",
                fmt::format("It is still in the queue: its turn has not come{}.{}",
                            has_purpose ? ", or its owner withholds it from the --purpose" : "",
                            flags_.limits())};
    }

    bool is_queued() const {
        return memory_.has_queued(is_host_ ? host_ : url_.href(), [this](std::string_view url) {
            return is_subject(url) || url == host_ + "/";
        });
    }

    Records& records_;
    JobMemory& memory_;
    bool is_host_;
    std::string host_;
    Time time_;
    /// For a host, its home page.
    Url url_;
    verify::LoggedRun run_;
    RunFlags flags_;
    std::optional<crawl::CrawlSettings> crawl_;
};

}  // namespace

std::vector<Reason> reasons_for(const Answer& answer, Records& records) {
    Inquiry inquiry(answer, records);
    std::vector<Reason> reasons = inquiry.obstacles();
    if (answer.request_count == 0 && reasons.empty()) {
        reasons.push_back(inquiry.how_it_was_missed());
    }
    return reasons;
}

}  // namespace amble::why
