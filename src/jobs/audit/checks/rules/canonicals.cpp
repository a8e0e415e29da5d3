#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

using enum ReferenceKind;

constexpr Rule canonical_missing{
    .id = "canonical-missing",
    .title = "No canonical address",
    .when = "An indexable page has no canonical link, in its head or in a Link header.",
    .why =
        "Search engines must guess which address to list when parameters make copies of the page.",
    .fix = "Add <link rel=\"canonical\"> with the page's own full address.",
    .source = source::canonicals,
    .fold = Fold::when_common,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (page.response.all(canonical).empty()) {
                notes.add("Neither the head nor a Link header names a canonical.");
            }
        },
};

/// Adds a note for each canonical other than `id` itself for which `fault_of` returns a text.
template <class FaultOf>
void note_targets(const Site& site, UrlId id, Notes& notes, FaultOf fault_of) {
    for (const PackedReference& reference : site.visit(id).of(canonical)) {
        const UrlId target = reference.target;
        const bool is_itself =
            target == id || (site.canonical(id) == id && site.redirects(target).end == id);
        if (const std::string fault = is_itself ? "" : fault_of(target); !fault.empty()) {
            notes.add_for(site.href(target), "The canonical {} {}.", site.href(target), fault);
        }
    }
}

constexpr Rule canonical_elsewhere{
    .id = "canonical-elsewhere",
    .title = "Canonical names another URL",
    .when = "The canonical is not the page's own address.",
    .why = "Search engines will list the other address in place of this one.",
    .fix = "If this page should be listed itself, make its canonical its own address.",
    .source = source::canonicals,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            note_targets(site, id, notes,
                         [](UrlId /*target*/) { return "is not this page's address"; });
        },
};

constexpr Rule canonical_conflict{
    .id = "canonical-conflict",
    .severity = Severity::error,
    .title = "Canonicals disagree",
    .when = "A page's tags and headers name more than one canonical address.",
    .why = "Given two different canonicals, search engines may follow either or neither.",
    .fix = "Keep one. A theme and a plug-in often each add their own.",
    .source = source::canonicals,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const std::span<const PackedReference> all = site.visit(id).of(canonical);
            for (const PackedReference& other : all) {
                if (other.target != all.front().target) {
                    notes.add("Both {} and {} are named.", site.href(all.front().target),
                              site.href(other.target));
                }
            }
        },
};

constexpr Rule canonical_relative{
    .id = "canonical-relative",
    .title = "Canonical is not a full address",
    .when = "The canonical does not start with http:// or https://.",
    .why =
        "On a mirror, a staging host or plain HTTP, it names that copy instead of the real page.",
    .fix = "Write the canonical with its scheme and host.",
    .source = source::canonicals,
    .fold = Fold::when_common,
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const Reference* reference : response.all(canonical)) {
                if (reference->url && !reference->written.empty() && !reference->is_absolute()) {
                    notes.add("The canonical is written {}.", in_quotes(reference->written));
                }
            }
        },
};

/// Empty if the canonical is valid.
std::string flaw_in(const Reference& reference) {
    if (!reference.url || reference.written.empty()) {
        return "is no web address";
    }
    if (reference.written.contains('#')) {
        return "has a fragment";
    }
    for (const std::string_view name : {"hreflang", "lang", "media", "type"}) {
        if (reference.element && reference.element.has_attribute(name)) {
            return fmt::format("has a {} attribute", name);
        }
    }
    return {};
}

constexpr Rule canonical_invalid{
    .id = "canonical-invalid",
    .severity = Severity::error,
    .title = "Canonical is not valid",
    .when =
        "The canonical is no URL, has a fragment, or has an hreflang, lang, media or type "
        "attribute.",
    .why = "Search engines ignore it, and choose an address by themselves.",
    .fix = "Give a plain address with no fragment, in a link that has only rel and href.",
    .source = source::canonicals,
    .fold = Fold::when_common,
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const Reference* reference : response.all(canonical)) {
                if (const std::string flaw = flaw_in(*reference); !flaw.empty()) {
                    notes.add_for(flaw, "The canonical {} {}.", in_quotes(reference->written),
                                  flaw);
                }
            }
        },
};

constexpr Rule canonical_target_broken{
    .id = "canonical-target-broken",
    .severity = Severity::error,
    .title = "Canonical points to a broken URL",
    .when = "The canonical ends in 4xx, 5xx, a loop or no answer.",
    .why = "The page asks to be replaced by one that does not work, so neither may be listed.",
    .fix = "Point the canonical at a page that answers 200.",
    .source = source::canonicals,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            note_targets(site, id, notes, [&](UrlId target) {
                return site.is_broken(target) ? site.outcome(target) : "";
            });
        },
};

constexpr Rule canonical_target_redirects{
    .id = "canonical-target-redirects",
    .severity = Severity::warning,
    .title = "Canonical points to a redirect",
    .when = "The canonical answers with a redirect, other than a temporary one back to this page.",
    .why = "The canonical and the redirect each name a different address as the right one.",
    .fix = "Point the canonical at the address where the redirect ends.",
    .source = source::canonicals,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            note_targets(site, id, notes, [&](UrlId target) {
                return site.redirects(target).hops > 0 ? site.outcome(target) : "";
            });
        },
};

constexpr Rule canonical_target_blocked{
    .id = "canonical-target-blocked",
    .severity = Severity::error,
    .title = "Canonical points to a page kept out of search",
    .when = "The canonical is marked noindex, or robots.txt disallows it.",
    .why = "This page gives way to one that cannot be listed, so both may vanish from search.",
    .fix = "Let the target be indexed, or name another canonical.",
    .source = source::canonicals,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            note_targets(site, id, notes, [&](UrlId target) {
                const UrlId end = site.redirects(target).end;
                const Indexability state = site.indexability(end);
                // Another site's robots.txt may well shut out amble and let search engines in.
                const bool is_blocked =
                    state == Indexability::noindex ||
                    (state == Indexability::disallowed && site.is_internal(end));
                return is_blocked ? site.exclusion(end) : "";
            });
        },
};

constexpr Rule canonical_chain{
    .id = "canonical-chain",
    .severity = Severity::warning,
    .title = "Canonicals form a chain or loop",
    .when = "The canonical names a further page, or this one, as its own canonical.",
    .why = "Search engines may stop part of the way, or ignore the canonicals.",
    .fix = "Point every copy straight at the one page that should be listed.",
    .source = source::canonicals,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            note_targets(site, id, notes, [&](UrlId target) -> std::string {
                const UrlId next = site.canonical(target);
                if (next == id) {
                    return "names this page in return";
                }
                return next == target ? "" : fmt::format("names {} in turn", site.href(next));
            });
        },
};

constexpr Rule canonical_target_unlinked{
    .id = "canonical-target-unlinked",
    .title = "Nothing links to the canonical",
    .when = "The canonical is another page of the site, and no page links to it.",
    .why = "The site's links favour the copy, so search engines may overrule the canonical.",
    .fix = "Link to the canonical address in place of its copies.",
    .source = source::canonicals,
    .unless = graph_is_partial,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            note_targets(site, id, notes, [&](UrlId target) {
                const bool is_unlinked = site.is_internal(target) && target != site.home() &&
                                         site.answer(target).status == 200 &&
                                         !site.usage(target).linked;
                return is_unlinked ? "gets no link from the site" : "";
            });
        },
};

}  // namespace

Family canonical_rules() {
    return {"Canonicals",
            {&canonical_missing, &canonical_elsewhere, &canonical_conflict, &canonical_relative,
             &canonical_invalid, &canonical_target_broken, &canonical_target_redirects,
             &canonical_target_blocked, &canonical_chain, &canonical_target_unlinked}};
}

}  // namespace amble::audit
