#include <algorithm>

#include "jobs/audit/checks/reading/language.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

using enum ReferenceKind;

using Codes = std::vector<std::string>;

/// The page's hreflang links. Empty if it has another canonical, since that page's set applies.
std::span<const PackedReference> own_set(const Site& site, UrlId id) {
    return site.canonical(id) == id ? site.visit(id).of(hreflang)
                                    : std::span<const PackedReference>();
}

/// The codes under which the set of `holder` lists `target`, in lower case and without x-default.
Codes codes_for(const Site& site, UrlId holder, UrlId target) {
    Codes codes;
    for (const PackedReference& each : own_set(site, holder)) {
        if (each.target == target && !equals_ignoring_case(site.text(each.text), "x-default")) {
            codes.push_back(lowercase(site.text(each.text)));
        }
    }
    return codes;
}

bool lists(const Site& site, UrlId holder, UrlId target) {
    return std::ranges::any_of(site.visit(holder).of(hreflang), [&](const PackedReference& each) {
        return site.redirects(each.target).end == target;
    });
}

void note_alternate(const Site& site, const PackedReference& alternate, std::string_view fault,
                    Notes& notes) {
    notes.add_for(site.href(alternate.target), "The {} alternate {} {}.",
                  in_quotes(site.text(alternate.text)), site.href(alternate.target), fault);
}

constexpr Rule lang_missing{
    .id = "lang-missing",
    .severity = Severity::warning,
    .title = "Page does not state its language",
    .when = "The html element has no lang, or an empty one.",
    .why = "Screen readers may pronounce it wrongly, and browsers may not offer to translate it.",
    .fix = "Add lang to the html element, as in <html lang=\"en\">.",
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (page.facts.language.empty()) {
                notes.add("The html element has no lang.");
            }
        },
};

constexpr Rule lang_invalid{
    .id = "lang-invalid",
    .severity = Severity::warning,
    .title = "Language is not a valid tag",
    .when = "The lang does not have the form of a language tag.",
    .why = "Programs ignore a language that they cannot read.",
    .fix = "Use a code such as en or pt-BR, with a hyphen.",
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const std::string& tag = page.facts.language;
                !tag.empty() && !is_language_tag(tag)) {
                notes.add_for(tag, "The lang is {}.", in_quotes(tag));
            }
        },
};

constexpr Rule hreflang_code_invalid{
    .id = "hreflang-code-invalid",
    .severity = Severity::error,
    .title = "hreflang code is unknown",
    .when =
        "An hreflang is not x-default, and its language or region is no ISO code. A numeric region "
        "such as es-419, or a language of three letters, is a warning.",
    .why = "Search engines ignore the entry, and may show people the wrong language.",
    .fix = "Use a language code and, if need be, a region: en-GB and ja, not en-UK and jp.",
    .source = source::hreflang,
    .fold = Fold::when_common,
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const Reference* each : response.all(hreflang)) {
                if (const std::string flaw = hreflang_flaw(each->text); !flaw.empty()) {
                    notes.add_for(each->text, "The code {} {}.", in_quotes(each->text), flaw);
                } else if (const std::string_view why = why_unsupported(each->text); !why.empty()) {
                    notes.add_about({.cause = each->text, .traits = {Severity::warning}},
                                    "The code {} {}.", in_quotes(each->text), why);
                }
            }
        },
};

constexpr Rule hreflang_no_return{
    .id = "hreflang-no-return",
    .severity = Severity::error,
    .title = "Alternate does not point back",
    .when = "An alternate does not name this page, in its own links or in a sitemap.",
    .why = "Search engines heed hreflang only between pages that both name each other.",
    .fix = "Put the same full set of hreflang links on every language's page.",
    .source = source::hreflang,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            std::vector in_sitemaps(site.model().alternates().begin(),
                                    site.model().alternates().end());
            std::ranges::sort(in_sitemaps);
            for (const UrlId id : site.judged()) {
                for (const PackedReference& each : own_set(site, id)) {
                    if (each.target != id && site.page(each.target) &&
                        !lists(site, each.target, id) &&
                        !std::ranges::binary_search(in_sitemaps, std::pair(each.target, id))) {
                        note_alternate(site, each, "has no hreflang for this page", notes.at(id));
                    }
                }
            }
        },
};

constexpr Rule hreflang_no_self{
    .id = "hreflang-no-self",
    .severity = Severity::warning,
    .title = "hreflang set leaves out the page itself",
    .when = "A page has hreflang links, and none to itself.",
    .why = "Search engines are not told which language and region this page is for.",
    .fix = "Add an hreflang link with the page's own address.",
    .source = source::hreflang,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            if (!own_set(site, id).empty() && !lists(site, id, id)) {
                notes.add("The set has {}, and none for this page.",
                          counted(own_set(site, id).size(), "link"));
            }
        },
};

constexpr Rule hreflang_no_default{
    .id = "hreflang-no-default",
    .title = "hreflang set has no default",
    .when = "A page has hreflang links, and none is x-default.",
    .why = "Search engines must guess what to show people whose language is not in the set.",
    .fix = "Add an hreflang=\"x-default\" link.",
    .source = source::hreflang,
    .weight = slight_harm,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const std::span<const PackedReference> set = own_set(site, id);
            if (!set.empty() && std::ranges::none_of(set, [&](const PackedReference& each) {
                    return equals_ignoring_case(site.text(each.text), "x-default");
                })) {
                notes.add("The set has {}, and no x-default.", counted(set.size(), "link"));
            }
        },
};

constexpr Rule hreflang_target_not_200{
    .id = "hreflang-target-not-200",
    .severity = Severity::error,
    .title = "Alternate redirects or is broken",
    .when = "An alternate is broken or redirects. Only x-default may redirect.",
    .why = "Search engines ignore an alternate that is not a working page.",
    .fix = "Point the hreflang link at the page's final address.",
    .source = source::hreflang,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            for (const PackedReference& each : site.visit(id).of(hreflang)) {
                // The default may be a page that sends each visitor on to their language.
                const bool may_redirect = equals_ignoring_case(site.text(each.text), "x-default");
                if (site.is_broken(each.target) ||
                    (site.redirects(each.target).hops > 0 && !may_redirect)) {
                    note_alternate(site, each, site.outcome(each.target), notes);
                }
            }
        },
};

constexpr Rule hreflang_target_not_indexable{
    .id = "hreflang-target-not-indexable",
    .severity = Severity::error,
    .title = "Alternate cannot be indexed",
    .when = "An alternate is marked noindex, is disallowed, or has another canonical.",
    .why = "Search engines cannot show that language's page, so the entry does nothing.",
    .fix = "Name the canonical, indexable page of each language.",
    .source = source::hreflang,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            for (const PackedReference& each : site.visit(id).of(hreflang)) {
                if (const std::string how = site.exclusion(each.target);
                    !how.empty() && site.is_internal(each.target)) {
                    note_alternate(site, each, how, notes);
                }
            }
        },
};

void note_codes_used_twice(const Site& site, UrlId id, SiteNotes& notes) {
    std::unordered_map<std::string, UrlId> targets;
    for (const PackedReference& each : own_set(site, id)) {
        const auto [first, is_new] =
            targets.try_emplace(lowercase(site.text(each.text)), each.target);
        if (first->second != each.target) {
            notes.at(id).add_for(first->first, "The code {} names both {} and {}.",
                                 in_quotes(first->first), site.href(first->second),
                                 site.href(each.target));
        }
    }
}

struct AssignedCodes {
    UrlId by;
    Codes codes;
};

/// Each URL's language codes: those that it gives itself, or else those given by the first page, in
/// URL order, that lists it.
std::unordered_map<UrlId, AssignedCodes> assigned_codes(const Site& site) {
    std::unordered_map<UrlId, AssignedCodes> codes_by_url;
    for (const UrlId id : site.judged()) {
        for (const PackedReference& each : own_set(site, id)) {
            const auto held = codes_by_url.find(each.target);
            const bool prevails =
                held == codes_by_url.end() || each.target == id ||
                (held->second.by != each.target && site.href(id) < site.href(held->second.by));
            if (Codes codes = prevails ? codes_for(site, id, each.target) : Codes();
                !codes.empty()) {
                codes_by_url[each.target] = {id, std::move(codes)};
            }
        }
    }
    return codes_by_url;
}

constexpr Rule hreflang_conflict{
    .id = "hreflang-conflict",
    .severity = Severity::error,
    .title = "hreflang entries contradict each other",
    .when = "A page uses one code for two URLs, or gives a URL another code than other pages do.",
    .why = "Search engines cannot tell which page is for which language, and may ignore the set.",
    .fix = "Give each code one address, the same on every page of the set.",
    .source = source::hreflang,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            const std::unordered_map<UrlId, AssignedCodes> codes_by_url = assigned_codes(site);
            for (const UrlId id : site.judged()) {
                note_codes_used_twice(site, id, notes);
                for (const PackedReference& each : own_set(site, id)) {
                    const Codes codes = codes_for(site, id, each.target);
                    const AssignedCodes* assigned =
                        codes.empty() ? nullptr : &codes_by_url.at(each.target);
                    if (assigned &&
                        std::ranges::find_first_of(codes, assigned->codes) == codes.end()) {
                        note_alternate(
                            site, each,
                            fmt::format("is called {} by {}", in_quotes(assigned->codes.front()),
                                        site.href(assigned->by)),
                            notes.at(id));
                    }
                }
            }
        },
};

constexpr Rule hreflang_lang_mismatch{
    .id = "hreflang-lang-mismatch",
    .severity = Severity::warning,
    .title = "hreflang and lang disagree",
    .when = "The page's hreflang for itself names another language than its lang does.",
    .why = "One of them is wrong, so either searchers or screen readers get the wrong language.",
    .fix = "Make the html element's lang and the page's own hreflang name the same language.",
    .source = source::hreflang,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const Codes codes = codes_for(site, id, id);
            if (!site.page(id) || site.page(id)->language.empty() || codes.empty()) {
                return;
            }
            const std::string& language = site.page(id)->language;
            if (std::ranges::count(codes, primary_language(language), primary_language) == 0) {
                notes.add_distinct("The lang is {}, but the page's own hreflang is {}.",
                                   in_quotes(language), in_quotes(codes.front()));
            }
        },
};

constexpr Rule hreflang_relative{
    .id = "hreflang-relative",
    .severity = Severity::warning,
    .title = "Alternate is not a full address",
    .when = "An alternate does not start with http:// or https://.",
    .why = "Search engines ask for full addresses in hreflang, and may ignore others.",
    .fix = "Write each alternate with its scheme and host.",
    .source = source::hreflang,
    .fold = Fold::when_common,
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const Reference* each : response.all(hreflang)) {
                if (!each->is_absolute()) {
                    notes.add_for(each->text, "The {} alternate is written {}.",
                                  in_quotes(each->text), in_quotes(each->written));
                }
            }
        },
};

}  // namespace

Family language_rules() {
    return {"Languages and pagination",
            {&lang_missing, &lang_invalid, &hreflang_code_invalid, &hreflang_no_return,
             &hreflang_no_self, &hreflang_no_default, &hreflang_target_not_200,
             &hreflang_target_not_indexable, &hreflang_conflict, &hreflang_lang_mismatch,
             &hreflang_relative}};
}

}  // namespace amble::audit
