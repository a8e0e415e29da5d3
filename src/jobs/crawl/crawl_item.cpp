#include "jobs/crawl/crawl_item.hpp"

#include "formats/url/suffix.hpp"

namespace amble::crawl {
namespace {

Role role_of_row(const PageRow& row) {
    if (!row.is_asset) {
        return Role::page;
    }
    return row.is_linked ? Role::document : Role::embed;
}

}  // namespace

Stage stage_of(QueuedAs kind) {
    switch (kind) {
        case QueuedAs::listed:
            return Stage::listed_pages;
        case QueuedAs::asset:
            return Stage::embeds;
        case QueuedAs::document:
        case QueuedAs::second_chance:
            return Stage::documents;
        case QueuedAs::doubted:
            return Stage::doubted;
        default:
            return Stage::linked_pages;
    }
}

std::optional<int> depth_as_frame(const Url& embed, const Provenance& provenance,
                                  const CrawlScope& scope, sql::Database& database) {
    if (provenance.depth > 0 || provenance.referrer.empty() || has_non_page_suffix(embed) ||
        !scope.contains(embed)) {
        return std::nullopt;
    }
    // Another worker may have the page's row.
    const std::optional<PageRow> page = find_page(database, key_of(provenance.referrer));
    return (page ? page->depth : 0) + 1;
}

Role role_of(const CrawlItem& item, const Url& url, const Reply& reply, const Takings& takes) {
    if (item.is_embed()) {
        return item.frame_depth && reply.kind() == ReplyKind::page ? Role::page : Role::embed;
    }
    if (reply.is_success()) {
        const bool is_nothing = reply.media_type.empty() && reply.content().empty();
        return reply.is_html() || is_nothing || !takes.any_files() ? Role::page : Role::document;
    }
    if (item.previous) {
        return role_of_row(*item.previous);
    }
    return takes.any_files() && has_non_page_suffix(url) ? Role::document : Role::page;
}

}  // namespace amble::crawl
