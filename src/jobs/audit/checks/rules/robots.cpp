#include <algorithm>

#include "formats/robots/problems.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// The site's own robots.txt files, each with its id. The owner cannot fix those of other hosts.
std::vector<std::pair<UrlId, const RobotsFile*>> own_robots_files(const Site& site) {
    std::vector<std::pair<UrlId, const RobotsFile*>> files;
    for (const RobotsFile& file : site.model().robots()) {
        if (const auto id = site.model().find(file.url); id && site.is_internal(*id)) {
            files.emplace_back(*id, &file);
        }
    }
    return files;
}

constexpr Rule robots_unreachable{
    .id = "robots-unreachable",
    .severity = Severity::error,
    .title = "robots.txt cannot be read",
    .when = "robots.txt answers 5xx or 429, or gives no answer.",
    .why = "While it fails, well-behaved crawlers stay away from the whole site.",
    .fix = "Make /robots.txt answer 200, or 404 if there are no rules.",
    .source = source::robots_txt,
    .weight = total_harm,
    .subject = Subject::robots,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const auto& [id, file] : own_robots_files(site)) {
                // A variant of the home page that was only probed need not exist at all.
                const std::string root = file->url.origin() + "/";
                const bool is_used = std::ranges::any_of(site.model().ids(), [&](UrlId each) {
                    return site.usage(each).wanted && site.href(each).starts_with(root);
                });
                if (is_used && !was_read(*file)) {
                    const std::string outcome =
                        file->status == 0 ? fmt::format("gives no answer ({})", file->failure)
                                          : fmt::format("answers {}", file->status);
                    notes.at(site.start()).add_for(site.href(id), "{} {}.", site.href(id), outcome);
                }
            }
        },
};

constexpr Rule robots_malformed{
    .id = "robots-malformed",
    .severity = Severity::warning,
    .title = "robots.txt has lines that crawlers ignore",
    .when =
        "robots.txt has a line that is misspelt, unreadable or outside any group, is HTML, or is "
        "over 500 KiB.",
    .why = "A rule that is not understood does not apply, and nobody is told.",
    .fix = "Write each line as Name: value, under a User-agent line, in a file below 500 KiB.",
    .source = source::robots_txt,
    .weight = slight_harm,
    .subject = Subject::robots,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const auto& [id, file] : own_robots_files(site)) {
                if (file->status / 100 != 2) {
                    continue;
                }
                if (trim(file->body).starts_with('<')) {
                    notes.at(id).add("The file is an HTML page, not a list of rules.");
                    continue;
                }
                for (const robots::Problem& problem : robots::find_problems(file->body)) {
                    const std::string place =
                        problem.line > 0 ? fmt::format("Line {}", problem.line) : "robots.txt";
                    notes.at(id).add_for(problem.description, "{}: {}.", place,
                                         problem.description);
                }
            }
        },
};

void note_disallowed(const Site& site, UrlId id, std::string_view use, SiteNotes& notes) {
    if (site.is_internal(id) && site.indexability(id) == Indexability::disallowed) {
        const auto verdict =
            site.search_engines().check(site.model().url(id), SearchEngine::google);
        const std::string_view rule = verdict ? verdict->rule : site.text(site.model()[id].reason);
        notes.at(id).add_for(rule, "{}, but robots.txt disallows it{}.", use,
                             rule.empty() ? "" : " with " + in_quotes(rule));
    }
}

constexpr Rule robots_blocks_page{
    .id = "robots-blocks-page",
    .severity = Severity::warning,
    .title = "Linked page is disallowed",
    .when = "robots.txt closes the start page, or a URL that the site links to, to Googlebot.",
    .why = "Search engines cannot read the page, though they may list its bare address.",
    .fix =
        "If it should be found, remove the rule. To keep it out of search, allow it and use "
        "noindex.",
    .source = source::robots_txt,
    .weight = slight_harm,
    .fold = Fold::when_common,
    .is_one_per_url = true,
    .subject = Subject::robots,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const UrlId id : site.model().ids()) {
                if (id == site.home()) {
                    note_disallowed(site, id, "This is the start page", notes);
                } else if (site.usage(id).linked) {
                    note_disallowed(site, id, "The site links to this URL", notes);
                }
            }
        },
};

constexpr Rule robots_blocks_resource{
    .id = "robots-blocks-resource",
    .severity = Severity::warning,
    .title = "A file that pages need is disallowed",
    .when =
        "robots.txt closes a script, style sheet, image or font that a page loads to Googlebot.",
    .why = "Search engines draw the page without it, and may judge it broken or empty.",
    .fix = "Allow scripts, style sheets and images in robots.txt.",
    .source = source::crawling_errors,
    .weight = great_harm,
    .is_one_per_url = true,
    .subject = Subject::robots,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const UrlId id : site.judged()) {
                for (const PackedReference& used : site.visit(id).resources()) {
                    const UrlId target = site.redirects(used.target).end;
                    if (used.kind >= ReferenceKind::image && used.kind <= ReferenceKind::font &&
                        !used.traits.only_named &&
                        site.indexability(target) == Indexability::disallowed) {
                        note_disallowed(
                            site, target,
                            fmt::format("{} needs this {}", site.href(id), name_of(used.kind)),
                            notes);
                    }
                }
            }
        },
};

/// Scripts and data files are often marked noindex, and rightly.
void note_directive(const Response& response, Notes& notes, std::string_view word) {
    const Directive* directive = response.directives.find(word);
    const bool is_document =
        response.answer.purpose == Purpose::page || response.answer.media_type == "application/pdf";
    if (directive && response.is_ok() && is_document) {
        const std::string cause = fmt::format("{} in {}", word, directive->source());
        notes.add_for(cause, "There is {}.", cause);
    }
}

constexpr Rule noindex{
    .id = "noindex",
    .title = "Page is marked noindex",
    .when = "A meta tag or X-Robots-Tag says noindex or none.",
    .why = "Search engines will not list it.",
    .fix = "If it should be found, remove noindex from the meta tag or X-Robots-Tag header.",
    .source = source::robots_meta,
    .weight = slight_harm,
    .on_response = [](const Response& response,
                      Notes& notes) { note_directive(response, notes, "noindex"); },
};

constexpr Rule nofollow_page{
    .id = "nofollow-page",
    .title = "Page is marked nofollow",
    .when = "A meta tag or X-Robots-Tag says nofollow or none.",
    .why = "Search engines follow none of its links, so the pages behind them gain nothing.",
    .fix = "Remove nofollow, and mark single links with rel=nofollow where that is needed.",
    .source = source::robots_meta,
    .weight = slight_harm,
    .fold = Fold::when_common,
    .on_response = [](const Response& response,
                      Notes& notes) { note_directive(response, notes, "nofollow"); },
};

/// Within the headers, or within the tags, a directive for one bot may override that for all.
bool address_the_same(const Directive& a, const Directive& b) {
    return a.audience == b.audience ||
           (a.in_header != b.in_header && (a.audience == "robots" || b.audience == "robots"));
}

constexpr Rule directives_conflict{
    .id = "directives-conflict",
    .severity = Severity::warning,
    .title = "Robots directives contradict each other",
    .when =
        "One tag or header says index or follow, and another tells the same robot the opposite.",
    .why = "The stricter one wins, which may not be the one that was meant.",
    .fix = "Give the directive in one place: the meta tag or the header.",
    .source = source::robots_meta,
    .on_response =
        [](const Response& response, Notes& notes) {
            // Changes made by scripts are reported by render-changes-robots.
            const std::vector<Directive>& all = response.served_directives.all();
            for (const Directive& yes : all) {
                const auto no = std::ranges::find_if(all, [&](const Directive& each) {
                    return each.word == "no" + yes.word && address_the_same(each, yes);
                });
                if (no != all.end()) {
                    notes.add_distinct("There is {} in {}, but {} in {}.", yes.word, yes.source(),
                                       no->word, no->source());
                }
            }
        },
};

constexpr Rule directives_restrictive{
    .id = "directives-restrictive",
    .title = "Directive limits how the page is listed",
    .when =
        "A meta tag or X-Robots-Tag says nosnippet, max-snippet:0, noimageindex or "
        "unavailable_after.",
    .why = "The page loses its snippet or images in search, or leaves search on a set date.",
    .fix = "Remove nosnippet, noimageindex or unavailable_after unless it is meant.",
    .source = source::robots_meta,
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const std::string_view word : {"nosnippet", "noimageindex", "unavailable_after"}) {
                note_directive(response, notes, word);
            }
        },
};

}  // namespace

Family robots_rules() {
    return {"Robots and indexing directives",
            {&robots_unreachable, &robots_malformed, &robots_blocks_page, &robots_blocks_resource,
             &noindex, &nofollow_page, &directives_conflict, &directives_restrictive}};
}

}  // namespace amble::audit
