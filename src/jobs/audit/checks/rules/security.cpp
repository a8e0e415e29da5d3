#include <algorithm>

#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// Browsers trust a loopback address as they do HTTPS.
bool is_insecure(const Url& url) {
    return !url.is_https() && !is_loopback_host(url.host());
}

constexpr Rule page_over_http{
    .id = "page-over-http",
    .severity = Severity::error,
    .title = "Page is served without HTTPS",
    .when = "A page answers 200 at an http address.",
    .why = "Anyone on the network can read and alter it, and browsers mark it as not secure.",
    .fix = "Serve the site over HTTPS, and redirect every http address there.",
    .fold = Fold::always,
    .unless = host_is_loopback,
    .on_response =
        [](const Response& response, Notes& notes) {
            if (response.answer.page && is_insecure(response.url)) {
                notes.add_for(response.url.origin(), "The page answers 200 over plain HTTP.");
            }
        },
};

constexpr Rule link_to_http{
    .id = "link-to-http",
    .severity = Severity::warning,
    .title = "Link within the site uses HTTP",
    .when = "An https page links to an http address of the site.",
    .why = "The click travels unprotected, even if it is then redirected.",
    .fix = "Change the link to https, or leave out the scheme and host.",
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference& each : page.seen.references) {
                if (page.response.url.is_https() && page.response.leads_within_site(each) &&
                    !each.url->is_https()) {
                    notes.add_about({each.address(), each.element}, "A link goes to {}.",
                                    each.address());
                }
            }
        },
};

constexpr Rule mixed_content{
    .id = "mixed-content",
    .severity = Severity::error,
    .title = "Secure page loads a file over HTTP",
    .when =
        "An https page or style sheet loads an http address, without upgrade-insecure-requests.",
    .why = "Browsers block the file, or warn that the page is not secure.",
    .fix = "Load it over https.",
    .fold = Fold::when_common,
    .on_response =
        [](const Response& response, Notes& notes) {
            if (!response.url.is_https() || response.has_policy("upgrade-insecure-requests")) {
                return;
            }
            for (const Reference& each : response.references) {
                if (is_resource(each.kind) && !each.traits.only_named && each.url &&
                    !each.url->is_https()) {
                    notes.add_for(each.address(), "The {} {} is loaded over HTTP.",
                                  name_of(each.kind), each.address());
                }
            }
        },
};

constexpr Rule form_insecure{
    .id = "form-insecure",
    .severity = Severity::error,
    .title = "Form is not protected by HTTPS",
    .when = "A form is on an http page, or sends to an http address.",
    .why = "What visitors type can be read or diverted on its way.",
    .fix = "Serve the page over HTTPS, and give the form an https action.",
    .fold = Fold::when_common,
    .unless = host_is_loopback,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node element : page.outline.elements()) {
                const bool is_form = element.is("form");
                const std::string_view action =
                    trim(element.value_of(is_form ? "action" : "formaction"));
                const auto target = action.empty() ? std::nullopt : page.seen.resolve(action);
                if (is_form && is_insecure(page.response.url)) {
                    notes.add_for(describe(element), "{} is on a page served over HTTP.",
                                  describe(element));
                } else if (target && is_insecure(*target)) {
                    const std::string address = target->normalized().href();
                    notes.add_for(address, "{} sends to {}.", describe(element), address);
                }
            }
        },
};

bool tells_of_weakness(std::string_view cause) {
    return cause.contains("too weak") || cause.contains("too small") ||
           cause.contains("unsupported protocol") || cause.contains("protocol version");
}

/// Adds a note for each of the site's hosts whose handshake failed with a cause that `counts`.
template <class Counts>
void note_failed_handshakes(const Site& site, SiteNotes& notes, Counts counts) {
    for (const UrlId id : site.judged()) {
        const std::optional<FetchError>& error = site.answer(id).error;
        if (error && error->kind == FetchError::Kind::tls && counts(lowercase(error->cause))) {
            const std::string host(site.model().url(id).host());
            notes.at(site.start()).add_for(host, "{}: {}", host, error->cause);
        }
    }
}

/// Those of the site's own hosts.
auto handshakes(const Site& site) {
    return site.model().tls() | std::views::filter([&site](const auto& entry) {
               const AuditContext& audit = site.audit_context();
               return entry.first == audit.start.host() || audit.scope.has_page_host(entry.first) ||
                      audit.scope.has_asset_host(entry.first);
           });
}

std::string_view no_handshake_seen(const Site& site) {
    const bool has_failed = std::ranges::any_of(site.judged(), [&](UrlId id) {
        return site.answer(id).error && site.answer(id).error->kind == FetchError::Kind::tls;
    });
    if (!host_is_loopback(site).empty()) {
        return host_is_loopback(site);
    }
    return has_failed || !handshakes(site).empty() ? "" : "no certificate was seen";
}

constexpr Rule tls_certificate_invalid{
    .id = "tls-certificate-invalid",
    .severity = Severity::error,
    .title = "Certificate is not valid",
    .when = "A certificate of the site has expired, is not trusted, or is for another name.",
    .why = "Browsers show a full-page warning in place of the site.",
    .fix = "Install a current certificate for this name, with its intermediate certificates.",
    .weight = total_harm,
    .subject = Subject::site,
    .unless = host_is_loopback,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            note_failed_handshakes(site, notes, [](std::string_view cause) {
                return cause.contains("certificate") && !tells_of_weakness(cause);
            });
            for (const auto& [host, facts] : handshakes(site)) {
                if (facts.expires && *facts.expires < site.audit_context().now) {
                    notes.at(site.start())
                        .add_for(host, "The certificate of {} expired on {}.", host,
                                 format_time(*facts.expires, "%F"));
                }
            }
        },
};

constexpr Rule tls_chain_incomplete{
    .id = "tls-chain-incomplete",
    .severity = Severity::warning,
    .title = "Certificate chain is incomplete",
    .when = "The server does not send an intermediate certificate that its own depends on.",
    .why =
        "Most browsers make up for it, but many apps, scripts and link previews refuse the site.",
    .fix = "Have the server send the full chain, such as fullchain.pem in place of cert.pem.",
    .weight = great_harm,
    .subject = Subject::site,
    .unless = no_handshake_seen,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const auto& [host, facts] : handshakes(site)) {
                if (facts.lacks_intermediate) {
                    notes.at(site.start())
                        .add_for(host, "{} leaves out an intermediate certificate.", host);
                }
            }
        },
};

constexpr Rule tls_certificate_expiring{
    .id = "tls-certificate-expiring",
    .severity = Severity::warning,
    .title = "Certificate expires soon",
    .when = "A certificate of the site has little time left.",
    .why = "From that day browsers will refuse the site.",
    .fix = "Renew it, and find out why it was not renewed automatically.",
    .weight = great_harm,
    .subject = Subject::site,
    .unless = no_handshake_seen,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            const Time now = site.audit_context().now;
            const Duration notice(notes.limit(site.start(), Limit::certificate_notice));
            for (const auto& [host, facts] : handshakes(site)) {
                if (facts.expires && *facts.expires >= now && *facts.expires - now <= notice) {
                    notes.at(site.start())
                        .add_for(host, "The certificate of {} expires on {}.", host,
                                 format_time(*facts.expires, "%F"));
                }
            }
        },
};

/// Empty if there is none.
std::string weakness_of(const TlsDetails& facts) {
    if (facts.protocol.starts_with("SSL") || is_one_of(facts.protocol, "TLSv1 TLSv1.0 TLSv1.1")) {
        return facts.protocol;
    }
    const std::string key = lowercase(facts.key_type);
    const int least_bits = key.starts_with("rsa") || key.starts_with("dsa") ? 2048 : 224;
    if (facts.key_bits > 0 && facts.key_bits < least_bits) {
        return fmt::format("a {}-bit {} key", facts.key_bits, facts.key_type);
    }
    const std::string signature = lowercase(facts.signature);
    const bool is_weak = signature.contains("sha1") || signature.contains("md5");
    return is_weak ? fmt::format("a certificate signed with {}", facts.signature) : "";
}

constexpr Rule tls_weak{
    .id = "tls-weak",
    .severity = Severity::warning,
    .title = "Encryption is outdated",
    .when = "The site uses a protocol before TLS 1.2, a short key, or a SHA-1 or MD5 signature.",
    .why = "It can be broken, and current browsers refuse it.",
    .fix = "Offer TLS 1.2 and 1.3, with a SHA-256 certificate and a 2048-bit RSA or an ECDSA key.",
    .subject = Subject::site,
    .unless = no_handshake_seen,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            note_failed_handshakes(site, notes, tells_of_weakness);
            for (const auto& [host, facts] : handshakes(site)) {
                if (const std::string weakness = weakness_of(facts); !weakness.empty()) {
                    notes.at(site.start()).add_for(host, "{} uses {}.", host, weakness);
                }
            }
        },
};

constexpr Rule hsts_missing{
    .id = "hsts-missing",
    .title = "No Strict-Transport-Security",
    .when = "No https page of a host sends Strict-Transport-Security with a max-age above 0.",
    .why = "A visitor who types the bare name may first go over HTTP, where they can be diverted.",
    .fix = "Send Strict-Transport-Security: max-age=31536000 over HTTPS.",
    .weight = slight_harm,
    .subject = Subject::site,
    .unless = host_is_loopback,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            std::map<std::string, bool> is_sent;
            for (const UrlId id : site.judged()) {
                if (site.model().page(id) && site.href(id).starts_with("https:")) {
                    is_sent[std::string(site.model().url(id).host())] |= site.answer(id).has_hsts;
                }
            }
            for (const auto& [host, has_hsts] : is_sent) {
                if (!has_hsts) {
                    notes.at(site.start()).add_for(host, "No page of {} has the header.", host);
                }
            }
        },
};

}  // namespace

Family security_rules() {
    return {
        "Security",
        {&page_over_http, &link_to_http, &mixed_content, &form_insecure, &tls_certificate_invalid,
         &tls_chain_incomplete, &tls_certificate_expiring, &tls_weak, &hsts_missing}};
}

}  // namespace amble::audit
