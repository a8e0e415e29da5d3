#include <algorithm>

#include "formats/url/percent.hpp"
#include "jobs/audit/checks/reading/hrefs.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

using enum ReferenceKind;

/// "The link "Prices" in the footer", to start a sentence.
std::string the_link(const Site& site, const PackedReference& each) {
    const std::string_view text = site.text(each.text);
    const std::string name = text.empty() ? "A link" : "The link " + in_quotes(text);
    const Place place = each.traits.place;
    return place == Place::main ? name : fmt::format("{} in the {}", name, name_of(place));
}

bool is_judged_on(const Site& site, UrlId page, const PackedReference& each) {
    return each.traits.place == Place::main || site.speaks_for_template(page);
}

/// Adds a note with the outcome of each of the page's links whose target `is_faulty`.
template <class IsFaulty>
void note_links(const Site& site, UrlId id, Notes& notes, IsFaulty is_faulty) {
    for (const PackedReference& each : site.visit(id).of(link)) {
        if (is_faulty(each.target) && is_judged_on(site, id, each)) {
            notes.add_for(site.href(each.target), "{} goes to {}, which {}.", the_link(site, each),
                          site.href(each.target), site.outcome(each.target));
        }
    }
}

constexpr Rule link_internal_broken{
    .id = "link-internal-broken",
    .severity = Severity::error,
    .title = "Broken link within the site",
    .when = "A link to a URL of the site ends in 4xx, 5xx, a loop or no answer.",
    .why = "Visitors who follow it meet an error.",
    .fix = "Correct or remove the link, or restore its target.",
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            note_links(site, id, notes, [&](UrlId target) {
                return site.is_internal(target) && site.is_broken(target);
            });
        },
};

constexpr Rule link_internal_redirect{
    .id = "link-internal-redirect",
    .title = "Link goes through a redirect",
    .when = "A link to a URL of the site works only through a redirect.",
    .why = "Each click takes an extra round trip, and the link breaks if the redirect is removed.",
    .fix = "Link to the final address.",
    .weight = slight_harm,
    .fold = Fold::when_common,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            note_links(site, id, notes, [&](UrlId target) {
                return site.is_internal(target) && site.redirects(target).hops > 0 &&
                       !site.is_broken(target);
            });
        },
};

constexpr Rule link_external_broken{
    .id = "link-external-broken",
    .severity = Severity::warning,
    .title = "Broken link to another site",
    .when =
        "A link to another site ends in 404, 410, 5xx or an unknown host. Refusals such as 403 are "
        "not judged.",
    .why = "Visitors who follow it meet an error, and the page looks neglected.",
    .fix = "Link to the page's new address or an archived copy, or remove the link.",
    .unless = outside_is_unchecked,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            // Many sites loop for a client that keeps no cookies, so a loop proves nothing.
            note_links(site, id, notes, [&](UrlId target) {
                return !site.is_internal(target) && site.has_failed(site.redirects(target).end);
            });
        },
};

constexpr Rule link_external_redirect{
    .id = "link-external-redirect",
    .title = "Linked page on another site has moved",
    .when = "A link to another site answers 301 or 308.",
    .why = "The link works only for as long as that site keeps its redirect.",
    .fix = "Check that the new page is still the right one, and link to it.",
    .fold = Fold::when_common,
    .unless = outside_is_unchecked,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            note_links(site, id, notes, [&](UrlId target) {
                const int status = site.answer(target).status;
                return !site.is_internal(target) && (status == 301 || status == 308) &&
                       site.redirects(target).hops > 0 && !site.is_broken(target);
            });
        },
};

constexpr Rule link_fragment_missing{
    .id = "link-fragment-missing",
    .severity = Severity::warning,
    .title = "Link points to a missing section",
    .when =
        "No id or anchor name matches a link's fragment. #top and routes such as #/cart are not "
        "judged.",
    .why = "Visitors land at the top of the page instead of the part that was meant.",
    .fix = "Correct what follows the #, or give the section that id.",
    .fold = Fold::when_common,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            for (const PackedReference& each : site.visit(id).of(link)) {
                std::string_view fragment = site.text(each.fragment);
                fragment = fragment.substr(0, fragment.find(":~:"));
                const UrlId target = site.redirects(each.target).end;
                const PageFacts* page = site.page(target);
                // A page that forwards the visitor passes the fragment on.
                if (!names_an_element(fragment) || !page || site.answer(target).truncated ||
                    site.visit(target).first(ReferenceKind::refresh) ||
                    std::ranges::binary_search(page->anchors, anchor_hash(fragment)) ||
                    std::ranges::binary_search(page->anchors,
                                               anchor_hash(percent_decode(fragment)))) {
                    continue;
                }
                const std::string address =
                    fmt::format("{}#{}", target == id ? "" : site.href(target), fragment);
                notes.add_for(address, "{} goes to {}, but nothing there has that id.",
                              the_link(site, each), address);
            }
        },
};

constexpr Rule link_to_localhost{
    .id = "link-to-localhost",
    .severity = Severity::error,
    .title = "Link points to localhost",
    .when =
        "A public page refers to localhost or a loopback address. That address is never requested.",
    .why = "The address works only on the computer where the site was made.",
    .fix = "Replace it with the public address, and check the site's base URL setting.",
    .fold = Fold::when_common,
    .unless = host_is_loopback,
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const Reference& each : response.references) {
                if (each.url && is_loopback_host(each.url->host()) &&
                    !is_loopback_host(response.url.host())) {
                    notes.add_for(each.address(), "The {} {} is on the visitor's own computer.",
                                  name_of(each.kind), each.address());
                }
            }
        },
};

constexpr Rule link_internal_nofollow{
    .id = "link-internal-nofollow",
    .title = "Link within the site is nofollow",
    .when = "An indexable page's link to another indexable page of the site has rel=nofollow.",
    .why = "It tells search engines not to trust one of your own pages.",
    .fix = "Remove rel=nofollow. To keep the target out of search, mark that page noindex.",
    .source = source::links,
    .fold = Fold::when_common,
    .only_indexable = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            for (const PackedReference& each : site.visit(id).of(link)) {
                const UrlId target = site.redirects(each.target).end;
                if (each.traits.nofollow && target != id && site.is_internal(target) &&
                    site.is_indexable_page(target)) {
                    notes.add_for(site.href(each.target), "{} to {} has rel=nofollow.",
                                  the_link(site, each), site.href(each.target));
                }
            }
        },
};

constexpr Rule links_too_many{
    .id = "links-too-many",
    .title = "Page has very many links",
    .when = "A page has too many links to other URLs of the site.",
    .why =
        "Google sets no limit, but each link carries little weight, and visitors cannot find "
        "theirs.",
    .fix = "Split the list over several pages, or trim the menus.",
    .source = source::links,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const std::uint32_t links = page.facts.seen().internal_links;
                links > notes.limit(Limit::links_max)) {
                notes.add("{}, over {}.", counted(links, "internal link"),
                          format_count(notes.limit(Limit::links_max)));
            }
        },
};

}  // namespace

Family link_rules() {
    return {"Links",
            {&link_internal_broken, &link_internal_redirect, &link_external_broken,
             &link_external_redirect, &link_fragment_missing, &link_to_localhost,
             &link_internal_nofollow, &links_too_many}};
}

}  // namespace amble::audit
