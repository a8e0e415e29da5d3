#include <algorithm>

#include "formats/html/error_page.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/sniff.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

constexpr Rule fetch_failed{
    .id = "fetch-failed",
    .severity = Severity::error,
    .title = "URL gives no answer",
    .when =
        "A URL of the site gives no HTTP answer, because of DNS, the connection, TLS or a timeout.",
    .why = "Visitors and search engines get nothing at all from this address.",
    .fix = "Check the DNS record, the certificate and the server's log for the failed request.",
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            if (site.answer(id).status == 0 && site.has_failed(id)) {
                notes.add("The URL {}.", site.outcome(id));
            }
        },
};

void note_status(const Site& site, UrlId id, Notes& notes, int hundreds) {
    if (const int status = site.answer(id).status; status / 100 == hundreds) {
        notes.add_for(std::to_string(status), "The URL answers {}.", status);
    }
}

constexpr Rule status_4xx{
    .id = "status-4xx",
    .severity = Severity::error,
    .title = "URL is missing or refused",
    .when = "A URL of the site answers 400 to 499, other than 402, 429 or a bot check.",
    .why = "Visitors meet an error page, and search engines drop the address.",
    .fix = "Restore it, redirect it to its replacement, or remove what points to it.",
    .on_visit = [](const Site& site, UrlId id, Notes& notes) { note_status(site, id, notes, 4); },
};

constexpr Rule status_5xx{
    .id = "status-5xx",
    .severity = Severity::error,
    .title = "Server error",
    .when = "A URL of the site answers 500 to 599, and again when asked once more.",
    .why = "The server cannot produce this URL. Search engines slow down, and in time drop it.",
    .fix = "Find the request in the server's error log, and mend what fails there.",
    .on_visit = [](const Site& site, UrlId id, Notes& notes) { note_status(site, id, notes, 5); },
};

constexpr Rule soft_404{
    .id = "soft-404",
    .severity = Severity::warning,
    .title = "Not-found page answers 200",
    .when = "A short page answers 200 while its title or h1 says that it was not found.",
    .why = "Search engines and link checkers take the page for real content, so dead links hide.",
    .fix = "Answer 404 or 410 for missing pages, or redirect to a true replacement.",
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
};

constexpr Rule bot_challenge{
    .id = "bot-challenge",
    .severity = Severity::warning,
    .title = "A bot check stood in the way",
    .when = "A URL answers with a bot check, with 402, or with 429 on every try.",
    .why = "The URL could not be audited. Search engines may be turned away in the same manner.",
    .fix = "Let this crawler through the firewall or rate limit, and run the audit again.",
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const UrlId id : site.model().ids()) {
                const std::string& sign = site.answer(id).bot_check;
                if (!sign.empty() && site.is_internal(id) && site.usage(id).wanted) {
                    notes.at(id).add_for(sign, "The site refused a robot ({}).", sign);
                }
            }
        },
};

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
    .why = "Each hop costs the visitor a round trip, and crawlers stop following after a few.",
    .fix = "Redirect straight to the final address.",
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
    .on_response =
        [](const Response& response, Notes& notes) {
            const int status = response.answer.status;
            for (const Reference* target : response.all(ReferenceKind::redirect)) {
                if (status != 301 && status != 308) {
                    notes.add_for(target->address(), "A {} leads to {}.", status,
                                  target->address());
                }
            }
        },
};

constexpr Rule redirect_refresh{
    .id = "redirect-refresh",
    .severity = Severity::warning,
    .title = "Redirect by refresh",
    .when = "A meta refresh or a Refresh header leads to another URL.",
    .why = "The old page loads first, the Back button suffers, and not every crawler follows.",
    .fix = "Replace the meta refresh or Refresh header with a 301 redirect.",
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
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const Reference* target : response.all(ReferenceKind::redirect)) {
                if (response.url.is_https() && target->url && !target->url->is_https()) {
                    notes.add_for(target->url->origin(), "The URL redirects to {}.",
                                  target->address());
                }
            }
        },
};

/// The variants of the home page that were requested, other than the start URL's own origin.
std::vector<UrlId> variants_asked(const Site& site) {
    std::vector<UrlId> asked;
    for (const Url& variant : home_variants(site.audit_context().start)) {
        if (const auto id = site.model().find(variant); id && site.model().visit(*id)) {
            asked.push_back(*id);
        }
    }
    return asked;
}

constexpr Rule host_variants_split{
    .id = "host-variants-split",
    .severity = Severity::warning,
    .title = "The site answers at several addresses",
    .when = "The home page answers 200 with and without www, or over both schemes.",
    .why =
        "With and without www, or over both schemes, every page exists twice and splits its links.",
    .fix = "Choose one address, and redirect the others to it with a 301.",
    .unless = [](const Site& site) -> std::string_view {
        if (!host_is_loopback(site).empty() || !variants_asked(site).empty()) {
            return host_is_loopback(site);
        }
        return site.audit_context().external ? "the home page has no other address to try"
                                             : outside_is_unchecked(site);
    },
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            std::vector<std::string> origins;
            std::vector<UrlId> entrances = variants_asked(site);
            entrances.push_back(site.start());
            for (const UrlId entrance : entrances) {
                // A variant may redirect within itself, as from / to /en/.
                const UrlId end = site.redirects(entrance).end;
                const std::string origin = site.model().url(end).origin();
                if (site.answer(end).status == 200 && site.answer(end).bot_check.empty() &&
                    std::ranges::count(origins, origin) == 0) {
                    origins.push_back(origin);
                }
            }
            if (origins.size() > 1) {
                std::ranges::sort(origins);
                notes.at(site.start())
                    .add("The home page answers 200 at {}.", fmt::join(origins, " and at "));
            }
        },
};

constexpr Rule content_type_mismatch{
    .id = "content-type-mismatch",
    .severity = Severity::warning,
    .title = "Content-Type does not fit the file",
    .when = "The Content-Type contradicts the file's first bytes or its extension.",
    .why = "Browsers refuse styles and scripts of the wrong type, and crawlers misread the rest.",
    .fix = "Send the right Content-Type. If a page came in place of a file, the file is missing.",
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const Answer& answer = site.answer(id);
            if (answer.status != 200 || answer.media_type.empty()) {
                return;
            }
            if (const std::string but =
                    type_mismatch(answer, site.model().url(id).path(), site.usage(id).loaded);
                !but.empty()) {
                notes.add_distinct("It is sent as {}, but {}.", answer.media_type, but);
            }
        },
};

}  // namespace

Family response_rules() {
    return {"Responses and redirects",
            {&fetch_failed, &status_4xx, &status_5xx, &soft_404, &bot_challenge, &redirect_loop,
             &redirect_broken, &redirect_chain, &redirect_temporary, &redirect_refresh,
             &redirect_to_http, &host_variants_split, &content_type_mismatch}};
}

}  // namespace amble::audit
