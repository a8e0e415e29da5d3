#include <algorithm>

#include "formats/url/percent.hpp"
#include "jobs/audit/checks/reading/hrefs.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

using enum ReferenceKind;

/// "The link "Prices"", to start a sentence.
std::string the_link(std::string_view text) {
    return text.empty() ? "A link" : "The link " + in_quotes(text);
}

/// Adds a note with the outcome of each of the page's links whose target `is_faulty`.
template <class IsFaulty>
void note_links(const Site& site, UrlId id, Notes& notes, IsFaulty is_faulty) {
    for (const PackedReference& each : site.visit(id).of(link)) {
        if (is_faulty(each.target)) {
            notes.add_for(site.href(each.target), "{} goes to {}, which {}.",
                          the_link(site.text(each.text)), site.href(each.target),
                          site.outcome(each.target));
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
                              the_link(site.text(each.text)), address);
            }
        },
};

constexpr Rule link_malformed{
    .id = "link-malformed",
    .severity = Severity::warning,
    .title = "Link is not a valid address",
    .when = "An href cannot be parsed, or has a slip in its scheme.",
    .why = "It leads nowhere, or somewhere that was not meant.",
    .fix = "Correct the href. Look for typing slips in https:// and for stray spaces.",
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference* each : page.response.all(link)) {
                if (const std::string_view flaw = malformation_of(*each); !flaw.empty()) {
                    notes.add_for(each->written, "The href {} {}.", in_quotes(each->written), flaw);
                }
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

constexpr Rule link_uncrawlable{
    .id = "link-uncrawlable",
    .severity = Severity::warning,
    .title = "Link that crawlers cannot follow",
    .when =
        "An element navigates by script, or acts as a link without being an anchor with an "
        "address.",
    .why = "Search engines do not click, so they miss whatever only a script leads to.",
    .fix = "Use <a href> with a real address for navigation, and <button> for actions.",
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node element : page.outline.elements()) {
                if (const std::string how = uncrawlable_navigation(element); !how.empty()) {
                    notes.add_for(how, "{} {}.", describe(element), how);
                }
            }
        },
};

/// The visible links of the page, as rendered if it was.
std::vector<const Reference*> shown_links(const Page& page) {
    std::vector<const Reference*> links;
    for (const Reference& each : page.seen.references) {
        if (each.kind == link && !page.outline.around(each.element).hidden) {
            links.push_back(&each);
        }
    }
    return links;
}

/// Links cannot nest, so a parser leaves the outer of two empty. That is harmless if both have the
/// same target.
bool is_left_by_nesting(const Reference& outer, const Reference& next) {
    const dom::Node inside = outer.element.first_child();
    const dom::Node reopened = outer.element.next_sibling();
    return outer.written == next.written && inside && reopened && inside.is_element() &&
           inside.tag() == reopened.tag() && reopened.contains(next.element);
}

constexpr Rule link_text_empty{
    .id = "link-text-empty",
    .severity = Severity::warning,
    .title = "Link has no text",
    .when = "A link that is shown has no text, aria-label, title or image with alt text.",
    .why =
        "Screen readers can only read out its address, and search engines learn nothing from it.",
    .fix = "Give the link text, an aria-label, or an image with alt text.",
    .on_page =
        [](const Page& page, Notes& notes) {
            const std::vector<const Reference*> links = shown_links(page);
            for (std::size_t i = 0; i < links.size(); ++i) {
                const Reference& each = *links[i];
                if (each.text.empty() &&
                    (i + 1 == links.size() || !is_left_by_nesting(each, *links[i + 1]))) {
                    const std::string_view target =
                        each.url == page.response.url ? each.written : each.address();
                    notes.add_for(target, "The link to {} has no text, label or alt.",
                                  target.empty() ? "this page" : in_quotes(target));
                }
            }
        },
};

/// In lower case, without the arrows and dots round it.
std::string bare_phrase(std::string_view text) {
    std::string phrase = lowercase(text);
    for (const std::string_view mark :
         {"…", "→", "›", "»", "«", ".", "!", ">", ":", "[", "]", "(", ")"}) {
        for (auto at = phrase.find(mark); at != std::string::npos; at = phrase.find(mark, at)) {
            phrase.erase(at, mark.size());
        }
    }
    return std::string(trim(phrase));
}

constexpr Rule link_text_generic{
    .id = "link-text-generic",
    .title = "Link text says nothing",
    .when =
        "A link's whole text is a phrase such as \"click here\" or \"read more\". The list can be "
        "replaced.",
    .why =
        "Out of context, as screen readers and search engines meet it, it does not say where it "
        "leads.",
    .fix = "Name the target in the link's text.",
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference* each : shown_links(page)) {
                // In a manual, link text in code font, such as `this`, is the name of its target.
                const dom::Node inner = each->element.first_child();
                const bool is_code = page.outline.around(inner ? inner : each->element).in_code;
                if (each->url && !is_code &&
                    page.response.settings.is_generic_link_text(bare_phrase(each->text))) {
                    notes.add_for(bare_phrase(each->text), "{} goes to {}.", the_link(each->text),
                                  each->address());
                }
            }
        },
};

constexpr Rule link_internal_nofollow{
    .id = "link-internal-nofollow",
    .title = "Link within the site is nofollow",
    .when = "A link to another URL of the site has rel=nofollow.",
    .why = "It tells search engines not to trust one of your own pages.",
    .fix = "Remove rel=nofollow. To keep the target out of search, mark that page noindex.",
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference& each : page.response.references) {
                if (each.traits.nofollow && page.response.leads_within_site(each)) {
                    notes.add_for(each.address(), "{} to {} has rel=nofollow.", the_link(each.text),
                                  each.address());
                }
            }
        },
};

constexpr Rule links_too_many{
    .id = "links-too-many",
    .title = "Page has very many links",
    .when = "A page has too many links to other URLs of the site.",
    .why = "Each link then carries little weight, and visitors cannot find the one they want.",
    .fix = "Split the list over several pages, or trim the menus.",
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
             &link_external_redirect, &link_fragment_missing, &link_malformed, &link_to_localhost,
             &link_uncrawlable, &link_text_empty, &link_text_generic, &link_internal_nofollow,
             &links_too_many}};
}

}  // namespace amble::audit
