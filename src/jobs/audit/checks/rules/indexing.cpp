#include <algorithm>

#include "formats/html/error_page.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

void note_if_closed(const Site& site, UrlId id, std::string_view what, SiteNotes& notes) {
    const Url url = site.model().url(id);
    std::vector<std::string_view> robots;
    std::string_view rule;
    for (const auto& [engine, name] :
         {std::pair{SearchEngine::google, "Googlebot"}, std::pair{SearchEngine::bing, "Bingbot"}}) {
        if (const auto verdict = site.search_engines().check(url, engine);
            verdict && !verdict->allowed) {
            robots.emplace_back(name);
            rule = rule.empty() ? verdict->rule : rule;
        }
    }
    if (!robots.empty()) {
        notes.at(id).add_for(rule, "robots.txt closes {} to {}, with {}.", what,
                             fmt::join(robots, " and "), in_quotes(rule));
    }
}

constexpr Rule robots_blocks_search_engine{
    .id = "robots-blocks-search-engine",
    .severity = Severity::error,
    .title = "robots.txt shuts out a search engine",
    .when = "robots.txt closes the home page, or a page in the sitemaps, to Googlebot or Bingbot.",
    .why = "The search engine cannot read the page, so it lists at most its bare address.",
    .fix = "Remove the rule from the group that the robot obeys: its own, or else that for *.",
    .source = source::robots_txt,
    .weight = total_harm,
    .fold = Fold::when_common,
    .is_one_per_url = true,
    .subject = Subject::robots,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            note_if_closed(site, site.home(), "the home page", notes);
            for (const UrlId id : site.model().ids()) {
                if (site.metrics(id).in_sitemap && site.is_internal(id)) {
                    note_if_closed(site, id, "this page of the sitemaps", notes);
                }
            }
        },
};

constexpr Rule noindex_sitewide{
    .id = "noindex-sitewide",
    .severity = Severity::error,
    .title = "The site is kept out of search",
    .when = "The home page is marked noindex, or most of the pages in the sitemaps are.",
    .why = "A noindex left over from staging removes a whole site from search results.",
    .fix = "Switch off the setting, template tag or header that adds noindex.",
    .source = source::robots_meta,
    .weight = total_harm,
    .subject = Subject::site,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            std::uint64_t pages = 0;
            std::uint64_t marked = 0;
            for (const UrlId id : site.judged()) {
                if (site.model().page(id) && site.metrics(id).in_sitemap) {
                    ++pages;
                    marked += site.answer(id).noindex ? 1U : 0U;
                }
            }
            if (site.model().page(site.home()) && site.answer(site.home()).noindex) {
                notes.at(site.start()).add("The home page is marked noindex.");
            } else if (marked > 1 &&
                       marked * 100 >= pages * notes.limit(site.start(), Limit::noindex_percent)) {
                notes.at(site.start())
                    .add("{} of the {} read from the sitemaps are marked noindex.",
                         format_count(marked), counted(pages, "page"));
            }
        },
};

/// Such as a list in another order: the same page, with other parameters.
bool is_variant_of(const Site& site, UrlId id, UrlId target) {
    const auto without_query = [&](UrlId each) { return split_once(site.href(each), '?').first; };
    const PageFacts* original = site.model().page(target);
    return without_query(id) == without_query(target) &&
           (!original || original->seen().title == site.model().page(id)->seen().title);
}

void note_common_canonical(const Site& site, SiteNotes& notes) {
    std::uint64_t pages = 0;
    std::map<std::string, std::uint64_t> by_host;
    std::map<std::string, std::uint64_t> by_url;
    for (const UrlId id : site.judged()) {
        const UrlId target = site.canonical(id);
        if (!site.model().page(id) || site.answer(id).noindex ||
            (target != id && is_variant_of(site, id, target))) {
            continue;
        }
        ++pages;
        if (target != id) {
            const Url url = site.model().url(target);
            ++(url.authority() == site.model().url(id).authority()
                   ? by_url[url.href()]
                   : by_host[std::string(url.authority())]);
        }
    }
    for (const auto* counts : {&by_host, &by_url}) {
        for (const auto& [name, count] : *counts) {
            if (2 * count > pages && (count > 1 || counts == &by_host)) {
                notes.at(site.start())
                    .add("On {} of {}, the canonical is {}{}.", format_count(count),
                         counted(pages, "page"), counts == &by_host ? "on the host " : "", name);
            }
        }
    }
}

constexpr Rule canonical_sitewide{
    .id = "canonical-sitewide",
    .severity = Severity::error,
    .title = "Most pages give way to another address",
    .when =
        "Most pages name one URL, or another host, as their canonical. Pages marked noindex, and "
        "copies that differ only by their parameters, are not counted.",
    .why = "Search engines are told to list that address in place of the site's pages.",
    .fix =
        "Make each page's canonical its own address. Look at the template and the base URL "
        "setting.",
    .source = source::canonicals,
    .weight = total_harm,
    .subject = Subject::site,
    .on_site = note_common_canonical,
};

constexpr Rule site_not_indexable{
    .id = "site-not-indexable",
    .severity = Severity::error,
    .title = "No page can be indexed",
    .when = "Pages were read, and none of them is indexable.",
    .why = "The site cannot appear in search results at all.",
    .fix =
        "Remove what keeps its pages out: a rule in robots.txt, a noindex, or a wrong canonical.",
    .source = source::technical_requirements,
    .weight = total_harm,
    .subject = Subject::site,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            std::map<Indexability, std::uint64_t> counts;
            for (const UrlId id : site.judged()) {
                if (site.model().page(id)) {
                    ++counts[site.indexability(id)];
                }
            }
            std::vector<std::string> reasons;
            reasons.reserve(counts.size());
            for (const auto& [state, count] : counts) {
                reasons.push_back(fmt::format("{} {}", format_count(count), name_of(state)));
            }
            if (!counts.empty() && !counts.contains(Indexability::indexable)) {
                notes.at(site.start())
                    .add("No page that was read is indexable: {}.", fmt::join(reasons, ", "));
            }
        },
};

bool is_like_made_up_page(const Site& site, UrlId id) {
    constexpr unsigned least_percent = 90;
    const std::optional<MadeUpAnswer>& made_up = site.model().made_up();
    const PageFacts* missing = made_up && !made_up->sent_to ? made_up->answer.page.get() : nullptr;
    const PageFacts* page = site.page(id);
    // Until its scripts run, every page of an app looks like every other.
    if (!missing || !page || !missing->unread.empty() || missing->seen().words == 0 ||
        (page->is_shell && !(page->rendered && missing->rendered))) {
        return false;
    }
    if (page->rendered.has_value() != missing->rendered.has_value()) {
        return site.answer(id).body_hash == made_up->answer.body_hash;
    }
    if (page->content_hash == missing->content_hash ||
        (page->gist_hash != 0 && page->gist_hash == missing->gist_hash)) {
        return true;
    }
    // A real page with little text of its own shares most words with any page of its template.
    const Snapshot& seen = page->seen();
    const bool is_named_alike =
        seen.h1.empty() ? seen.title == missing->seen().title : seen.h1 == missing->seen().h1;
    return is_named_alike && page->sketch && missing->sketch &&
           percent_alike(*page->sketch, *missing->sketch) >= least_percent;
}

constexpr Rule soft_404{
    .id = "soft-404",
    .severity = Severity::warning,
    .title = "Not-found page answers 200",
    .when =
        "A page answers 200, and is a near copy of what a made-up URL gave, or is short and says "
        "in its title or h1 that it was not found.",
    .why = "Search engines and link checkers take the page for real content, so dead links hide.",
    .fix = "Answer 404 or 410 for missing pages, or redirect to a true replacement.",
    .source = source::crawling_errors,
    .weight = great_harm,
    .is_one_per_url = true,
    .subject = Subject::page_beside_made_up,
    .on_page =
        [](const Page& page, Notes& notes) {
            // A long page under such a heading is an article about the error.
            constexpr std::uint32_t most_words = 500;
            const Snapshot& seen = page.facts.seen();
            for (const std::string_view text :
                 {std::string_view(seen.title), std::string_view(seen.h1)}) {
                if (html::reads_as_not_found(text) && count_words(page.main_text) <= most_words) {
                    notes.add("The status is 200, but the page says {}.", in_quotes(text));
                }
            }
        },
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            if (id != site.home() && is_like_made_up_page(site, id)) {
                notes.add(
                    "The status is 200, but the page is the one that the made-up URL {} gave.",
                    site.model().made_up()->url.href());
            }
        },
};

constexpr Rule soft_404_catch_all{
    .id = "soft-404-catch-all",
    .severity = Severity::warning,
    .title = "Every address answers 200",
    .when =
        "A made-up URL answers 200, or redirects to a page that does. One such request is sent in "
        "an audit. If that page is marked noindex, this is a notice.",
    .why =
        "Mistyped and removed addresses pass for pages, so search engines crawl them and dead "
        "links hide.",
    .fix = "Answer 404 for unknown addresses. In an app, let the router add noindex for them.",
    .source = source::crawling_errors,
    .subject = Subject::site,
    .unless = [](const Site& site) -> std::string_view {
        const std::optional<MadeUpAnswer>& made_up = site.model().made_up();
        const bool has_answer =
            made_up && made_up->answer.status != 0 && made_up->answer.bot_check.empty();
        return has_answer ? "" : "no made-up URL was asked for, or it got no answer";
    },
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            const auto& [url, answer, sent_to] = *site.model().made_up();
            const std::optional<UrlId> target =
                sent_to ? site.model().find(*sent_to) : std::nullopt;
            if (target && site.answer(site.redirects(*target).end).status == 200) {
                notes.at(site.start())
                    .add("The made-up URL {} leads to {}, which answers 200.", url.href(),
                         sent_to->href());
            } else if (answer.status == 200 && !sent_to) {
                notes.at(site.start())
                    .add_about({.traits = {answer.noindex ? Severity::notice : Severity::warning}},
                               "The made-up URL {} answers 200{}.", url.href(),
                               answer.noindex ? ", though with noindex" : "");
            }
        },
};

}  // namespace

Family indexing_rules() {
    return {"Whether the site can be indexed",
            {&robots_blocks_search_engine, &noindex_sitewide, &canonical_sitewide,
             &site_not_indexable, &soft_404, &soft_404_catch_all}};
}

}  // namespace amble::audit
