#include <algorithm>

#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// "A → B → C", for the first few hops.
std::string hops_from(const Site& site, UrlId id) {
    constexpr std::size_t most_shown = 6;
    std::vector<std::string_view> hops;
    for (std::optional<UrlId> at = id; at; at = site.visit(*at).first(ReferenceKind::redirect)) {
        const bool is_repeat = std::ranges::count(hops, site.href(*at)) > 0;
        hops.push_back(hops.size() < most_shown ? site.href(*at) : "…");
        if (is_repeat || hops.size() > most_shown) {
            break;
        }
    }
    return fmt::format("{}", fmt::join(hops, " → "));
}

constexpr Rule redirect_loop{
    .id = "redirect-loop",
    .severity = Severity::error,
    .title = "Redirects go round in a loop",
    .when = "A URL's redirects come back to a URL that they have passed.",
    .why = "Browsers give up with an error, and no page is ever shown.",
    .fix = "Find the two rules that undo each other, and point one at the final page.",
    .source = source::status_codes,
    .is_one_per_url = true,
    .subject = Subject::address,
    .judges_listed = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            if (site.redirects(id).loops) {
                notes.add_for(site.href(site.redirects(id).end), "{}", hops_from(site, id));
            }
        },
};

constexpr Rule redirect_broken{
    .id = "redirect-broken",
    .severity = Severity::error,
    .title = "Redirect ends in an error",
    .when = "A URL's redirects end in 4xx, 5xx or no answer, or a redirect has no Location.",
    .why = "Whoever follows the redirect is sent to something that does not work.",
    .fix = "Point the redirect at a page that exists.",
    .source = source::status_codes,
    .is_one_per_url = true,
    .subject = Subject::address,
    .judges_listed = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const RedirectChain& chain = site.redirects(id);
            if (site.answer(id).is_redirect() && !chain.loops && site.has_failed(chain.end)) {
                notes.add_for(site.href(chain.end), "The URL {}.", site.outcome(id));
            }
        },
};

constexpr Rule redirect_chain{
    .id = "redirect-chain",
    .severity = Severity::warning,
    .title = "Redirects form a chain",
    .when = "A URL takes several hops to reach its final answer.",
    .why = "Each hop costs the visitor a round trip, and Googlebot stops following after ten.",
    .fix = "Redirect straight to the final address.",
    .source = source::status_codes,
    .is_one_per_url = true,
    .subject = Subject::address,
    .judges_listed = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const RedirectChain& chain = site.redirects(id);
            if (!chain.loops && chain.hops > 0 && chain.hops >= notes.limit(Limit::redirect_hops)) {
                notes.add_for(site.href(chain.end), "{}: {}", counted(chain.hops, "hop"),
                              hops_from(site, id));
            }
        },
};

constexpr Rule redirect_temporary{
    .id = "redirect-temporary",
    .title = "Temporary redirect",
    .when = "A URL of the site answers 302, 303 or 307.",
    .why = "Search engines may keep listing the old address, expecting it to return.",
    .fix = "If the move is for good, answer 301 or 308.",
    .source = source::redirects,
    .is_one_per_url = true,
    .subject = Subject::address,
    .judges_listed = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const int status = site.answer(id).status;
            const std::optional<UrlId> target = site.visit(id).first(ReferenceKind::redirect);
            if (target && status != 301 && status != 308) {
                notes.add_for(site.href(*target), "A {} leads to {}.", status, site.href(*target));
            }
        },
};

constexpr Rule redirect_refresh{
    .id = "redirect-refresh",
    .severity = Severity::warning,
    .title = "Redirect by refresh",
    .when = "A meta refresh or a Refresh header leads to another URL.",
    .why =
        "The old page loads first, and Google takes a refresh after any delay for a temporary "
        "move.",
    .fix = "Replace the meta refresh or Refresh header with a 301 redirect.",
    .source = source::redirects,
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const Reference* target : response.all(ReferenceKind::refresh)) {
                if (target->url != response.url) {
                    notes.add_for(target->address(), "A refresh leads to {}.", target->address());
                }
            }
        },
};

constexpr Rule redirect_to_http{
    .id = "redirect-to-http",
    .severity = Severity::error,
    .title = "HTTPS redirects to HTTP",
    .when = "An https URL redirects to an http one.",
    .why = "A visitor who asked for a secure page is sent where others can read and alter it.",
    .fix = "Redirect to the https address. Behind a proxy, tell the application the real scheme.",
    .source = source::canonicals,
    .subject = Subject::address,
    .judges_listed = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const std::optional<UrlId> target = site.visit(id).first(ReferenceKind::redirect);
            if (target && site.href(id).starts_with("https:") &&
                site.href(*target).starts_with("http:")) {
                notes.add_for(site.model().url(*target).origin(), "The URL redirects to {}.",
                              site.href(*target));
            }
        },
};

constexpr Rule redirect_unexpected{
    .id = "redirect-unexpected",
    .severity = Severity::error,
    .title = "Old URL does not lead to its new one",
    .when =
        "With --redirects: an old URL's redirects do not end at the new URL that the sheet gives.",
    .why =
        "Visitors land on the wrong page, and the old address does not pass its rank to the new.",
    .fix = "Redirect the old URL straight to its new one with a 301, or correct the sheet.",
    .source = source::redirects,
    .weight = great_harm,
    .subject = Subject::address,
    .unless = [](const Site& site) -> std::string_view {
        return site.model().redirect_map().empty() ? "no sheet was given with --redirects" : "";
    },
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const auto& [old_url, new_url] : site.model().redirect_map()) {
                const RedirectChain& chain = site.redirects(old_url);
                // Where a URL that was not asked would have led is not known.
                if ((chain.loops || chain.end != new_url) && site.model().visit(chain.end) &&
                    site.answer(chain.end).bot_check.empty()) {
                    notes.at(old_url).add("It should lead to {}, but {}.", site.href(new_url),
                                          site.outcome(old_url));
                }
            }
        },
};

}  // namespace

Family redirect_rules() {
    return {"Responses and redirects",
            {&redirect_loop, &redirect_broken, &redirect_unexpected, &redirect_chain,
             &redirect_temporary, &redirect_refresh, &redirect_to_http}};
}

}  // namespace amble::audit
