#include "jobs/crawl/resume.hpp"

#include "engine/loop/local_coordinator.hpp"
#include "engine/store/good_copies.hpp"
#include "formats/html/media_type.hpp"
#include "formats/url/query.hpp"
#include "formats/url/suffix.hpp"
#include "jobs/crawl/last_tries.hpp"
#include "jobs/crawl/page_recorder.hpp"

namespace amble::crawl {
namespace {

/// A page that failed while its site was failing says little about the page.
bool deserves_second_chance(const PageRow& page, const SiteRow& site,
                            const CrawlSettings& settings) {
    return may_yet_succeed(page) && (settings.retry_failed || failed_in_passing(page) ||
                                     page.is_start() || !site.reason.empty());
}

/// Whether this run would keep more of it: under a higher cap, with more types, or with a browser.
bool would_gain_more(const PageRow& page, RunContext& run, const CrawlSettings& settings) {
    const CrawlNotes& notes = page.notes;
    if (!page.was_served() || page.withheld || (page.is_embed() && !settings.takes.embeds)) {
        return false;
    }
    const bool is_html = html::is_html_type(page.content_type);
    if (notes.shortfall == Shortfall::dropped) {
        const auto url = Url::parse(page.url);
        // The row lacks the file's own name, so the answer may be the same: ask only once.
        const bool is_wanted = url && settings.takes.takes_file(*url, page.content_type);
        return is_wanted && run.workspace().fact<std::string>("selection") != settings.selection;
    }
    if (page.truncated && page.error.empty()) {
        return cap_for(run.sites().policy(page.site), is_html) > notes.cut_at.value_or(Bytes());
    }
    if (notes.shortfall == Shortfall::rendering_failed) {
        return settings.renders && settings.retry_failed;
    }
    return settings.renders && !page.is_asset && is_html && page.status == 200 &&
           !notes.was_rendered;
}

void queue_again(const PageRow& page, QueuedAs kind, sql::Database& database, CrawlQueue& queue,
                 PageBudget& budget) {
    if (!Url::parse(page.url)) {
        return;
    }
    Provenance provenance{.kind = kind, .depth = page.depth};
    if (page.is_embed()) {
        provenance.kind = QueuedAs::asset;
    } else if (page.depth == 0) {
        provenance = {.from_start = true};
    }
    mark_unfinished(database, key_of(page.url));
    budget.set_unfinished(key_of(page.url), true);
    queue.add_to_site(page.site, provenance, std::array{std::string_view(page.url)});
}

void remember_start(const PageRow& page, const CrawlState& memory) {
    const auto url = page.is_start() && page.was_served() ? Url::parse(page.url) : std::nullopt;
    if (!url) {
        return;
    }
    memory.traps.note_start(page.site, page.preferences.has(robots::UsagePreference::noindex));
    if (memory.sitemaps.are_outdated() || memory.refresh.is_stale(page)) {
        memory.sitemaps.want(page.site, *url);
    }
}

/// Says how the page is to be queued, if it gets a second chance.
std::optional<QueuedAs> remember_page(const PageRow& page, RunContext& run,
                                      const CrawlSettings& settings, const CrawlState& memory) {
    const SiteRow& site = run.sites().row(page.site);
    remember_start(page, memory);
    memory.outcomes.note_page(page, false);
    memory.traps.remember(page.url);
    memory.mirrors.remember(page);
    const UrlKey key = key_of(page.url);
    if (page.unfinished) {
        memory.budget.set_unfinished(key, true);
        return std::nullopt;
    }
    // Before any revisit, whose 304 would keep the copy that falls short.
    const bool gains_more = would_gain_more(page, run, settings);
    if (memory.refresh.is_stale(page) && !gains_more) {
        memory.queue.frontier().mark_stale(key);
        return std::nullopt;
    }
    memory.queue.frontier().mark_done(key);
    if (!gains_more && !deserves_second_chance(page, site, settings)) {
        return std::nullopt;
    }
    // What the user asked for goes first: at the end of the queue, a page limit could block it for
    // ever.
    const bool goes_first = (gains_more || settings.retry_failed) && site.reason.empty();
    return goes_first ? QueuedAs::redirect : QueuedAs::second_chance;
}

/// Reads an archived page or file again, for what an earlier run passed over.
void reconsider(const PageRow& page, RunContext& run, const CrawlSettings& settings,
                CrawlQueue& queue) {
    const Takings& takes = settings.takes;
    const Finder finder = Finder::of(page);
    if (const auto target = Url::parse(page.redirect_to); target && page.error.empty()) {
        const Url plain = without_tracking(*target);
        const std::array outlinks{page.is_embed() ? embed_of(plain) : link_to(plain, takes)};
        const Finder same_depth{.link_depth = page.depth, .embed_depth = page.depth};
        queue.add_outlinks(queue.sift(outlinks, same_depth), same_depth);
    }
    const auto url = Url::parse(page.url);
    const std::string& type = page.content_type;
    const bool is_page = type.empty() ? !page.is_asset : html::is_html_type(type);
    const bool may_load_files = takes.embeds && (type == "text/css" || type.ends_with("script"));
    if (!url || !(is_page || may_load_files) || !page.place || !page.was_served() ||
        (is_page && page.is_embed() && has_non_page_suffix(*url))) {
        return;
    }
    const auto stored = run.workspace().archives().read(*page.place);
    if (!stored) {
        return;
    }
    std::optional<render::Rendering> rendering;
    if (auto html =
            page.notes.was_rendered ? load_rendering(run.database(), page.id) : std::nullopt) {
        rendering = {.html = std::move(*html), .location = *url};
    }
    const Served served{*url, stored->head, stored->content, rendering ? &*rendering : nullptr};
    const ReadingRules rules{run.settings().sites.of(url->host()).identity.name, takes,
                             !page.is_embed()};
    const Reading reading = is_page ? read_html(served, rules) : read_other(served, rules);
    if (page.notes.shortfall == Shortfall::none && reading.shortfall != Shortfall::none) {
        set_shortfall(run.database(), page.id, reading.shortfall);
    }
    queue.add_outlinks(queue.sift(reading.outlinks, finder), finder);
}

}  // namespace

void resume(RunContext& run, const CrawlSettings& settings, const CrawlState& memory) {
    CrawlQueue& queue = memory.queue;
    PageBudget& budget = memory.budget;
    Workspace& workspace = run.workspace();
    Sites& sites = run.sites();
    std::vector<std::pair<PageRow, QueuedAs>> second_chances;
    each_page(workspace.database(), [&](const PageRow& page) {
        if (const auto kind = remember_page(page, run, settings, memory)) {
            second_chances.emplace_back(page, *kind);
        }
    });
    memory.sitemaps.note_if_done();
    queue.skipped().forget_queued();
    queue.load();
    sites.forget_reasons();
    for (const auto& [page, kind] : second_chances) {
        queue_again(page, kind, workspace.database(), queue, budget);
    }
    memory.refresh.queue_pages(memory.traps);
    const bool has_wider_scope = queue.add_starts() && settings.scope != Scope::any;
    reconsider_pages(run, settings, queue, has_wider_scope);
}

void reconsider_pages(RunContext& run, const CrawlSettings& settings, CrawlQueue& queue,
                      bool has_wider_scope) {
    Workspace& workspace = run.workspace();
    if (has_wider_scope || workspace.fact<std::string>("selection") != settings.selection) {
        queue.skipped().forget_links();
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
    std::vector<PageRow> revisited;
    for (const PageRow& page : pages) {
        if (const auto kind = remember_page(page, run, settings, memory)) {
            queue_again(page, *kind, run.database(), memory.queue, memory.budget);
        } else {
            revisited.push_back(page);
        }
    }
    memory.refresh.queue_pages(revisited, memory.traps);
}

}  // namespace amble::crawl
