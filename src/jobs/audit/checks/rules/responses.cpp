#include <algorithm>

#include "jobs/audit/checks/reading/sniff.hpp"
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
    .source = source::status_codes,
    .weight = great_harm,
    .subject = Subject::address,
    .judges_listed = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            if (site.answer(id).status == 0 && site.has_failed(id)) {
                notes.add("The URL {}.", site.outcome(id));
            }
        },
};

void note_status(const Site& site, UrlId id, Notes& notes, int hundreds) {
    // A missing icon is one finding, that of resource-broken.
    if (const int status = site.answer(id).status;
        status / 100 == hundreds && site.usage(id).needed) {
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
    .source = source::status_codes,
    .subject = Subject::address,
    .judges_listed = true,
    .on_visit = [](const Site& site, UrlId id, Notes& notes) { note_status(site, id, notes, 4); },
};

constexpr Rule status_5xx{
    .id = "status-5xx",
    .severity = Severity::error,
    .title = "Server error",
    .when = "A URL of the site answers 500 to 599, and again when asked once more.",
    .why = "The server cannot produce this URL. Search engines slow down, and in time drop it.",
    .fix = "Find the request in the server's error log, and mend what fails there.",
    .source = source::status_codes,
    .weight = great_harm,
    .subject = Subject::address,
    .judges_listed = true,
    .on_visit = [](const Site& site, UrlId id, Notes& notes) { note_status(site, id, notes, 5); },
};

constexpr Rule bot_challenge{
    .id = "bot-challenge",
    .severity = Severity::warning,
    .title = "A bot check stood in the way",
    .when = "A URL answers with a bot check, with 402, or with 429 on every try.",
    .why = "The URL could not be audited. Search engines may be turned away in the same manner.",
    .fix = "Let this crawler through the firewall or rate limit, and run the audit again.",
    .subject = Subject::address,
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
    .source = source::canonicals,
    .weight = great_harm,
    .subject = Subject::site,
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
            if (answer.status != 200 || answer.media_type.empty() ||
                (!site.usage(id).needed && answer.media_type == "text/html")) {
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
            {&fetch_failed, &status_4xx, &status_5xx, &bot_challenge, &host_variants_split,
             &content_type_mismatch}};
}

}  // namespace amble::audit
