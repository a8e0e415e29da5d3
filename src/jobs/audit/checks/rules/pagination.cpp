#include <algorithm>

#include "jobs/audit/checks/site/series.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

using enum ReferenceKind;

/// One page can be linked as /list, /list?page=1 or through a redirect.
UrlId identity(const Site& site, UrlId id) {
    return site.canonical(site.redirects(id).end);
}

constexpr Rule pagination_target_broken{
    .id = "pagination-target-broken",
    .severity = Severity::warning,
    .title = "Next or previous page redirects or is broken",
    .when = "The target of rel=next or rel=prev is broken or redirects.",
    .why = "Crawlers and browsers that follow the series lose their way.",
    .fix = "Point rel=next and rel=prev at pages that answer 200, and omit them at the ends.",
    .source = source::pagination,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            for (const ReferenceKind kind : {next, prev}) {
                for (const UrlId target : site.neighbours(id, kind)) {
                    if (site.is_broken(target) || site.redirects(target).hops > 0) {
                        notes.add_for(site.href(target), "The rel={} page {} {}.", name_of(kind),
                                      site.href(target), site.outcome(target));
                    }
                }
            }
        },
};

constexpr Rule pagination_not_linked{
    .id = "pagination-not-linked",
    .severity = Severity::warning,
    .title = "Next or previous page has no link",
    .when = "A link element or header names a next or previous page that no anchor leads to.",
    .why = "Google no longer reads rel=next and rel=prev, so the rest of the series may go unseen.",
    .fix = "Add <a href> links to the next and previous pages.",
    .source = source::pagination,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            for (const ReferenceKind kind : {next, prev}) {
                const std::optional<UrlId> target = site.visit(id).first(kind);
                if (!target || !site.page(id)) {
                    continue;
                }
                const UrlId wanted = identity(site, *target);
                if (std::ranges::none_of(site.visit(id).of(link), [&](const PackedReference& each) {
                        return identity(site, each.target) == wanted;
                    })) {
                    notes.add_for(name_of(kind), "No anchor leads to the rel={} page {}.",
                                  name_of(kind), site.href(*target));
                }
            }
        },
};

/// Completes the sentence "rel=next ...", or is empty if that direction has no fault.
std::string flaw_towards(const Site& site, UrlId id, ReferenceKind kind) {
    const std::span<const PackedReference> all = site.visit(id).of(kind);
    if (all.empty()) {
        return {};
    }
    const UrlId target = site.redirects(all.front().target).end;
    if (all.back().target != all.front().target) {
        return fmt::format("names both {} and {}", site.href(all.front().target),
                           site.href(all.back().target));
    }
    if (target == id) {
        return "names this very page";
    }
    const ReferenceKind opposite = kind == next ? prev : next;
    const std::optional<UrlId> back = site.visit(target).first(opposite);
    if (!site.page(target) || (back && identity(site, *back) == identity(site, id))) {
        return {};
    }
    return fmt::format("names {}, whose rel={} {}", site.href(target), name_of(opposite),
                       back ? fmt::format("is {}", site.href(*back)) : "is missing");
}

/// Each page has one next, so one walk from each page not yet seen finds every loop.
void note_loops(const Site& site, SiteNotes& notes) {
    std::vector<std::uint32_t> walks(site.model().size());
    for (const UrlId first : site.judged()) {
        const std::uint32_t walk = first.value + 1;
        std::optional<UrlId> at = first;
        for (; at && walks[at->value] == 0; at = site.visit(*at).first(next)) {
            walks[at->value] = walk;
        }
        if (!at || walks[at->value] != walk) {
            continue;
        }
        UrlId member = *at;
        do {
            notes.at(member).add_for("next", "Following rel=next leads back to this page.");
            member = site.visit(member).first(next).value_or(*at);
        } while (member != *at);
    }
}

constexpr Rule pagination_inconsistent{
    .id = "pagination-inconsistent",
    .title = "Series of pages does not hold together",
    .when =
        "The next or previous page does not point back, there are two of them, or the series "
        "loops.",
    .why =
        "Google no longer reads rel=next and rel=prev, but whatever does skips pages or goes round "
        "in circles.",
    .fix = "Give each page one next and one prev, so that each pair points at each other.",
    .source = source::pagination,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const UrlId id : site.judged()) {
                for (const ReferenceKind kind : {next, prev}) {
                    if (const std::string flaw = flaw_towards(site, id, kind); !flaw.empty()) {
                        notes.at(id).add_for(name_of(kind), "rel={} {}.", name_of(kind), flaw);
                    }
                }
            }
            note_loops(site, notes);
        },
};

/// The URLs tell, or else the links to the next and previous page do.
bool is_later_page_of(const Site& site, UrlId id, UrlId first) {
    const PlaceInSeries place = place_in_series(site.model().url(id));
    const PlaceInSeries start = place_in_series(site.model().url(first));
    if (start.is_later || !site.neighbours(first, prev).empty()) {
        return false;
    }
    const bool shares_series =
        place.series == start.series || place.series.starts_with(start.series + "&");
    return (place.is_later && shares_series) ||
           std::ranges::any_of(site.neighbours(id, prev), [&](UrlId before) {
               return before == first || (identity(site, before) == first &&
                                          place.series.starts_with(start.series + "/"));
           });
}

constexpr Rule pagination_canonical{
    .id = "pagination-canonical",
    .severity = Severity::warning,
    .title = "Later page of a series names the first as its canonical",
    .when = "A later page of a series names the first as its canonical, and is not a copy of it.",
    .why = "Search engines may drop the later pages, and miss what only they link to.",
    .fix = "Give each page of the series its own address as its canonical.",
    .source = source::pagination,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const UrlId first = site.canonical(id);
            if (first == id || !site.page(id) ||
                (site.page(first) &&
                 site.page(first)->content_hash == site.page(id)->content_hash)) {
                return;
            }
            if (is_later_page_of(site, id, first)) {
                notes.add_for(site.href(first), "Its canonical is the first page, {}.",
                              site.href(first));
            }
        },
};

}  // namespace

Family pagination_rules() {
    return {"Languages and pagination",
            {&pagination_target_broken, &pagination_not_linked, &pagination_inconsistent,
             &pagination_canonical}};
}

}  // namespace amble::audit
