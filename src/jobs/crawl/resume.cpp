#include "jobs/crawl/resume.hpp"

#include "engine/loop/local_coordinator.hpp"
#include "engine/store/good_copies.hpp"
#include "formats/html/media_type.hpp"
#include "formats/url/query.hpp"

namespace amble::crawl {
namespace {

/// A page that failed while its site was failing says little about the page.
bool deserves_second_chance(const PageRow& page, const SiteRow& site,
                            const CrawlSettings& settings) {
    return may_yet_succeed(page) &&
           (settings.retry_failed || page.depth == 0 || !site.reason.empty());
}

void queue_again(const PageRow& page, QueuedAs kind, sql::Database& database, CrawlQueue& queue,
                 PageBudget& budget) {
    if (!Url::parse(page.url)) {
        return;
    }
    Provenance provenance{.kind = kind, .depth = page.depth};
    if (page.is_asset) {
        provenance.kind = QueuedAs::asset;
    } else if (page.depth == 0) {
        provenance = {.from_start = true};
    }
    mark_unfinished(database, key_of(page.url));
    budget.set_unfinished(key_of(page.url), true);
    queue.add_to_site(page.site, provenance, std::array{std::string_view(page.url)});
}

/// Says how the page is to be queued, if it gets a second chance.
std::optional<QueuedAs> remember_page(const PageRow& page, const SiteRow& site,
                                      const CrawlSettings& settings, const CrawlState& memory) {
    memory.outcomes.note_page(page, false);
    memory.traps.remember(page.url);
    memory.mirrors.remember(page);
    const UrlKey key = key_of(page.url);
    if (page.unfinished) {
        memory.budget.set_unfinished(key, true);
        return std::nullopt;
    }
    if (memory.refresh.is_stale(page)) {
        memory.queue.frontier().mark_stale(key);
        return std::nullopt;
    }
    memory.queue.frontier().mark_done(key);
    if (!deserves_second_chance(page, site, settings)) {
        return std::nullopt;
    }
    // --retry-failed pages go first: at the end of the queue, a page limit could block them for
    // ever.
    const bool goes_first = settings.retry_failed && site.reason.empty();
    return goes_first ? QueuedAs::redirect : QueuedAs::second_chance;
}

/// Reads an archived page again, for the links that an earlier run passed over.
void reconsider(const PageRow& page, RunContext& run, const CrawlSettings& settings,
                CrawlQueue& queue) {
    const auto url = Url::parse(page.url);
    if (const auto target = Url::parse(page.redirect_to); target && page.error.empty()) {
        // As a link from one level up, the target keeps the depth of the URL that redirected.
        const int depth = page.depth - (page.is_asset ? 0 : 1);
        const std::array outlinks{outlink_to(without_tracking(*target), page.is_asset)};
        queue.add_outlinks(queue.sift(outlinks, depth), "", depth);
    }
    const bool is_page =
        !page.is_asset && (page.content_type.empty() || html::is_html_type(page.content_type));
    const bool is_sheet = page.is_asset && settings.with_assets && page.content_type == "text/css";
    if (!url || !(is_page || is_sheet) || !page.place || page.status >= 300 || page.bot_check) {
        return;
    }
    if (const auto stored = run.workspace().archives().read(*page.place)) {
        const ReadingRules rules{run.settings().sites.of(url->host()).identity.name,
                                 settings.with_assets};
        const Reading reading = is_sheet ? read_css(*url, stored->content)
                                         : read_html(*url, stored->head, stored->content, rules);
        queue.add_outlinks(queue.sift(reading.outlinks, page.depth), page.url, page.depth,
                           page.notes.trap);
    }
}

}  // namespace

void resume(RunContext& run, const CrawlSettings& settings, const CrawlState& memory) {
    CrawlQueue& queue = memory.queue;
    PageBudget& budget = memory.budget;
    Workspace& workspace = run.workspace();
    Sites& sites = run.sites();
    std::vector<std::pair<PageRow, QueuedAs>> second_chances;
    each_page(workspace.database(), [&](const PageRow& page) {
        if (const auto kind = remember_page(page, sites.row(page.site), settings, memory)) {
            second_chances.emplace_back(page, *kind);
        }
    });
    queue.load();
    sites.forget_reasons();
    for (const auto& [page, kind] : second_chances) {
        queue_again(page, kind, workspace.database(), queue, budget);
    }
    memory.refresh.queue_pages(memory.traps);
    const bool has_wider_scope = queue.add_starts() && run.settings().scope != Scope::any;
    reconsider_pages(run, settings, queue, has_wider_scope);
}

void reconsider_pages(RunContext& run, const CrawlSettings& settings, CrawlQueue& queue,
                      bool has_wider_scope) {
    Workspace& workspace = run.workspace();
    if (has_wider_scope || workspace.fact<std::string>("selection") != settings.selection) {
        each_best_copy(workspace.database(),
                       [&](const PageRow& page) { reconsider(page, run, settings, queue); });
        workspace.set_fact("selection", settings.selection);
    }
}

void queue_outlinks(RunContext& run, const CrawlSettings& settings) {
    LocalCoordinator coordinator(run.workspace());
    coordinator.begin(run);
    CrawlQueue queue(run, coordinator, settings, [](SiteId) {});
    each_page(run.database(), [&](const PageRow& page) {
        if (!page.unfinished) {
            queue.frontier().mark_done(key_of(page.url));
        }
    });
    queue.load();
    reconsider_pages(run, settings, queue);
}

void resume_pages(RunContext& run, const CrawlSettings& settings, const CrawlState& memory,
                  std::span<const PageRow> pages) {
    for (const PageRow& page : pages) {
        if (const auto kind = remember_page(page, run.sites().row(page.site), settings, memory)) {
            queue_again(page, *kind, run.database(), memory.queue, memory.budget);
        }
    }
    memory.refresh.queue_pages(pages, memory.traps);
}

}  // namespace amble::crawl
