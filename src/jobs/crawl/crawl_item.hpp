#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "engine/loop/reply.hpp"
#include "engine/store/frontier.hpp"
#include "engine/store/page_rows.hpp"
#include "jobs/crawl/crawl_scope.hpp"
#include "jobs/crawl/takings.hpp"

namespace amble::crawl {

/// A site's URLs go in this order. One starts only when no page of an earlier stage is under way,
/// since that may yet lead to more pages.
enum class Stage : std::uint8_t { linked_pages, listed_pages, embeds, documents, doubted };
constexpr std::size_t stage_count = 5;

Stage stage_of(QueuedAs kind);

/// What a URL proved to be.
enum class Role { page, document, embed };

/// A URL from the time that it is taken off the frontier until it is settled.
struct CrawlItem {
    SiteId site;
    QueuedUrl queued;
    Stage stage = Stage::linked_pages;
    /// Whether it holds a reservation in the page budget, and whether its row counts there.
    bool is_reserved = false;
    bool is_counted = false;
    /// In this run.
    int tries = 0;
    /// Whether an earlier run requested it.
    bool is_known = false;
    /// It is not from the frontier: a page that is being rendered asked for it.
    bool is_for_browser = false;
    /// For a revisit: what the last request gave.
    std::shared_ptr<const PageRow> previous;
    /// For an embed that is a page of the site if it proves to be HTML: its depth as that.
    std::optional<int> frame_depth;

    bool is_embed() const { return queued.provenance.kind == QueuedAs::asset; }
    bool may_be_page() const { return !is_embed() || frame_depth; }
    int depth() const { return queued.provenance.depth; }
};

/// For `CrawlItem::frame_depth`. A frame within another site's frame has none.
std::optional<int> depth_as_frame(const Url& embed, const Provenance& provenance,
                                  const CrawlScope& scope, sql::Database& database);

/// By what the reply is. Only where that says nothing, as with a 404, does the URL's name count.
Role role_of(const CrawlItem& item, const Url& url, const Reply& reply, const Takings& takes);

}  // namespace amble::crawl
