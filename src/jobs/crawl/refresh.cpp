#include "jobs/crawl/refresh.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace amble::crawl {
namespace {

/// A round that was cut short goes on if the same command is given again within this time. So a
/// daily job that never finishes its round still starts each day with the pages that change most.
constexpr Duration round_is_resumed_within = 12h;
constexpr Duration counts_as_recent = 24h;

}  // namespace

struct Refresh::Revisit {
    SiteId site;
    QueuedAs kind;
    /// The estimated share of revisits that find the page as it was.
    float steadiness;
    Time fetched_at;
    PageId page;

    auto operator<=>(const Revisit&) const = default;
};

Refresh::Revisit Refresh::revisit_of(const PageRow& page) {
    const CrawlNotes& notes = page.notes;
    if (page.is_start()) {
        return {page.site, QueuedAs::changing, 0, page.fetched_at, page.id};
    }
    // Pages go first here too, and no page is as steady as this.
    if (page.is_asset) {
        return {page.site, QueuedAs::revisit, page.is_linked ? 2.0F : 1.0F, page.fetched_at,
                page.id};
    }
    // A page that was never revisited stands between those that changed and those that did not.
    const float steadiness = static_cast<float>(notes.revisits - notes.changes + 1) /
                             static_cast<float>(notes.revisits + 2);
    return {page.site,
            steadiness <= 0.5F && notes.changes > 0 ? QueuedAs::changing : QueuedAs::revisit,
            steadiness, page.fetched_at, page.id};
}

Refresh::Refresh(RunContext& run, const CrawlSettings& settings, CrawlQueue& queue, Time now)
    : run_(run),
      settings_(settings),
      queue_(queue),
      began_(run.workspace().fact<std::optional<Time>>("refresh_began")) {
    if (settings.refresh) {
        begin_if_due(now);
    }
    if (const auto under_way = round()) {
        rounds_table.save(run.database(), *under_way);
        pages_reached_ = run.database().value<std::uint64_t>(
            "SELECT count(*) FROM pages WHERE NOT is_asset AND fetched_at >= ?", began_);
    }
}

std::optional<RoundId> Refresh::round() const {
    return began_ ? std::optional(RoundId{sql::to_integer(*began_)}) : std::nullopt;
}

void Refresh::begin_if_due(Time now) {
    const auto last_request = last_request_end(run_.database());
    if (!last_request) {
        return;
    }
    const Duration rest = std::max<Duration>(now - *last_request, 0s);
    if (began_ && rest < round_is_resumed_within) {
        run_.log().info("going on with the refresh that an earlier run began");
        return;
    }
    if (rest < counts_as_recent) {
        run_.log().warn(
            fmt::format("the last crawl was recent, only {} ago; few pages will have changed, and "
                        "each is asked for again",
                        format_duration(std::chrono::ceil<std::chrono::seconds>(rest))));
    }
    queue_.frontier().drop_revisits();
    run_.workspace().set_fact("refresh_began", now);
    began_ = now;
    is_new_ = true;
}

bool Refresh::is_dead_end(const PageRow& page, const traps::TrapDetector& traps) const {
    if (page.is_start()) {
        return false;
    }
    const Takings& takes = settings_.takes;
    const bool is_unwanted = page.is_embed() ? !takes.embeds : page.is_asset && !takes.any_files();
    const int status = page.status.value_or(0);
    return is_unwanted || status == 404 || status == 410 || status == 301 || status == 308 ||
           page.notes.shortfall == Shortfall::dropped ||
           (page.notes.trap && traps.is_closed(*page.notes.trap));
}

bool Refresh::deserves_revisit(const PageRow& page, const traps::TrapDetector& traps) const {
    const auto max_depth = run_.settings().sites.of(run_.sites().row(page.site).name).max_depth;
    return !page.unfinished && (page.is_asset || page.depth <= max_depth.value_or(page.depth)) &&
           !is_dead_end(page, traps);
}

void Refresh::queue_pages(const traps::TrapDetector& traps) {
    if (!is_new_) {
        return;
    }
    std::vector<Revisit> revisits;
    each_page(run_.database(), [&](const PageRow& page) {
        if (deserves_revisit(page, traps)) {
            revisits.push_back(revisit_of(page));
        }
    });
    queue(std::move(revisits));
}

void Refresh::queue_pages(std::span<const PageRow> pages, const traps::TrapDetector& traps) {
    std::vector<Revisit> revisits;
    for (const PageRow& page : pages) {
        if (is_stale(page) && deserves_revisit(page, traps)) {
            revisits.push_back(revisit_of(page));
        }
    }
    queue(std::move(revisits));
}

void Refresh::queue(std::vector<Revisit> revisits) {
    sql::Database& database = run_.database();
    std::sort(revisits.begin(), revisits.end());
    std::vector<std::string> urls;
    for (std::size_t i = 0; i < revisits.size(); ++i) {
        const Revisit& revisit = revisits[i];
        urls.push_back(url_of_page(database, revisit.page));
        if (i + 1 == revisits.size() || revisits[i + 1].site != revisit.site ||
            revisits[i + 1].kind != revisit.kind) {
            queue_.add_to_site(revisit.site, {.kind = revisit.kind},
                               std::vector<std::string_view>(urls.begin(), urls.end()));
            urls.clear();
        }
    }
}

void Refresh::end_round() {
    if (began_) {
        queue_.frontier().drop_revisits();
        run_.workspace().set_fact("refresh_began", std::nullopt);
    }
}

}  // namespace amble::crawl
