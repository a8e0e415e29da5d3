#include <algorithm>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

constexpr Rule page_dead_end{
    .id = "page-dead-end",
    .severity = Severity::warning,
    .title = "Page links to no other page",
    .when = "No link or frame leads from the page to another page of the site.",
    .why = "Visitors and crawlers who arrive here have nowhere to go on the site.",
    .fix = "Add the site's navigation, or links to related pages.",
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const auto leads_on = [&](const PackedReference& each) {
                return is_navigation(each.kind) && each.target != id &&
                       site.answer(each.target).purpose != Purpose::file &&
                       (site.is_internal(each.target) || each.kind == ReferenceKind::refresh);
            };
            // A page that is shown in a frame can rely on the outer page's links.
            if (site.page(id) && !site.usage(id).loaded &&
                std::ranges::none_of(site.visit(id).references, leads_on)) {
                notes.add("No link leads to another page of the site.");
            }
        },
};

constexpr Rule page_orphan{
    .id = "page-orphan",
    .severity = Severity::warning,
    .title = "Nothing links to the page",
    .when = "A page is in a sitemap or the list of URLs, and no other page links to it.",
    .why = "Visitors cannot get to it, and search engines take it to matter little.",
    .fix = "Link to it from a related page, or take it out of the sitemap.",
    .source = source::links,
    .unless = graph_is_partial,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const bool in_sitemap = site.metrics(id).in_sitemap;
            if (site.model().page(id) && id != site.home() && !site.usage(id).linked &&
                (in_sitemap || site.model()[id].listed)) {
                notes.add("It is in {}, but no page links to it.",
                          in_sitemap ? "a sitemap" : "the list of URLs");
            }
        },
};

constexpr Rule page_deep{
    .id = "page-deep",
    .title = "Page is many clicks from the start",
    .when = "The shortest way from the start page takes too many clicks. A redirect is no click.",
    .why = "Few visitors get this far, and search engines come less often.",
    .fix = "Link to it from a page nearer the top, such as a category or an index.",
    .unless = graph_is_partial,
    .only_indexable = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const std::uint32_t depth = site.metrics(id).depth;
            if (site.model().page(id) && depth != UrlMetrics::unreached &&
                depth > notes.limit(Limit::depth_max)) {
                notes.add("{} from the start page, over {}.", counted(depth, "click"),
                          notes.limit(Limit::depth_max));
            }
        },
};

constexpr Rule page_weakly_linked{
    .id = "page-weakly-linked",
    .severity = Severity::warning,
    .title = "Only weak links lead to the page",
    .when =
        "All links to an indexable page are nofollow, or stand on pages that are not indexable.",
    .why = "Search engines give little or no weight to such links, and may never find the page.",
    .fix = "Add an ordinary link from a page that is indexed.",
    .unless = graph_is_partial,
    .only_indexable = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            if (id != site.home() && site.usage(id).linked && !site.usage(id).well_linked) {
                notes.add("Every link to it is nofollow, or on a page that is not indexable.");
            }
        },
};

}  // namespace

Family site_structure_rules() {
    return {"Links", {&page_dead_end, &page_orphan, &page_deep, &page_weakly_linked}};
}

}  // namespace amble::audit
