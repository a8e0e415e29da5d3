#include <algorithm>

#include "formats/sitemap/date.hpp"
#include "jobs/audit/checks/site/search_engines.hpp"
#include "jobs/audit/checks/site/series.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

const SitemapFile& file_of(const Site& site, const Listing& listing) {
    return site.model().sitemaps().at(listing.sitemap);
}

UrlId id_of(const Site& site, const SitemapFile& file) {
    return site.model().find(file.url).value_or(site.start());
}

/// Adds a note for each listed URL for which `fault_of` returns a text. Its sitemap is the cause.
template <class FaultOf>
void note_listings(const Site& site, SiteNotes& notes, FaultOf fault_of) {
    for (const Listing& listing : site.model().listings()) {
        if (const std::string fault = fault_of(listing); !fault.empty()) {
            const std::string& sitemap = file_of(site, listing).url.href();
            notes.at(listing.url).add_for(sitemap, "It is listed in {}, but {}.", sitemap, fault);
        }
    }
}

bool has_sitemap(const Site& site) {
    return std::ranges::any_of(site.model().sitemaps(), [](const SitemapFile& file) {
        return file.named || file.fault.empty() || file.entries > 0;
    });
}

/// Whether a place that might have named or held a sitemap could not be read.
bool may_have_unseen_sitemap(const Site& site) {
    return site.audit_context().sitemaps_unread ||
           !std::ranges::all_of(site.model().robots(), was_read) ||
           std::ranges::any_of(site.model().sitemaps(), &SitemapFile::is_unknown);
}

constexpr Rule sitemap_missing{
    .id = "sitemap-missing",
    .title = "The site has no sitemap",
    .when = "robots.txt names no sitemap, and none is found at the usual addresses.",
    .why = "Search engines then find new and changed pages only by following links.",
    .fix = "Publish /sitemap.xml, and name it in a Sitemap line of robots.txt.",
    .source = source::sitemaps,
    .subject = Subject::site,
    .unless = [](const Site& site) -> std::string_view {
        const AuditContext& audit = site.audit_context();
        if (!has_sitemap(site) && may_have_unseen_sitemap(site)) {
            return "robots.txt, or one of a sitemap's usual addresses, could not be read";
        }
        const bool was_sought =
            !site.model().sitemaps().empty() || !(audit.stopped || audit.list_only);
        return was_sought ? "" : "no sitemap was looked for";
    },
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            if (!has_sitemap(site)) {
                notes.at(site.start())
                    .add("robots.txt names none, and none is at the usual addresses.");
            }
        },
};

constexpr Rule sitemap_unreadable{
    .id = "sitemap-unreadable",
    .severity = Severity::error,
    .title = "Sitemap cannot be read",
    .when = "A sitemap cannot be downloaded, unzipped or parsed to its end.",
    .why = "Search engines learn nothing of the pages that it should list.",
    .fix = "Make it answer 200 with well-formed XML, or stop naming it.",
    .source = source::sitemaps,
    .subject = Subject::listing,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const SitemapFile& file : site.model().sitemaps()) {
                // A guessed URL counts only if it turned out to be a sitemap.
                if (!file.fault.empty() && !file.capped && (file.named || file.entries > 0)) {
                    notes.at(id_of(site, file)).add("Reading it failed: {}.", file.fault);
                }
            }
        },
};

constexpr Rule sitemap_too_large{
    .id = "sitemap-too-large",
    .severity = Severity::error,
    .title = "Sitemap is too large",
    .when = "One sitemap has too many entries, or too many bytes once unzipped.",
    .why = "Search engines refuse a sitemap beyond the protocol's limits.",
    .fix = "Split it, and list the parts in a sitemap index.",
    .source = source::sitemaps,
    .subject = Subject::listing,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            for (const SitemapFile& file : site.model().sitemaps()) {
                const UrlId id = id_of(site, file);
                const std::uint64_t most = notes.limit(id, Limit::sitemap_urls_max);
                const Bytes largest{notes.limit(id, Limit::sitemap_size_max)};
                if (file.entries > most) {
                    notes.at(id).add("It lists {}, over {}.", counted(file.entries, "URL"),
                                     format_count(most));
                } else if (file.decoded_size > largest || file.capped) {
                    notes.at(id).add("Unzipped, it is {} {}.", file.capped ? "over" : "as much as",
                                     format_bytes(file.decoded_size));
                }
            }
        },
};

constexpr Rule sitemap_url_not_200{
    .id = "sitemap-url-not-200",
    .severity = Severity::error,
    .title = "Sitemap lists a redirect or a broken URL",
    .when = "A URL in a sitemap is broken or redirects.",
    .why = "Search engines waste visits on it, and come to trust the sitemap less.",
    .fix = "List only final addresses that answer 200.",
    .source = source::sitemaps,
    .is_one_per_url = true,
    .subject = Subject::listing,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            note_listings(site, notes, [&](const Listing& listing) {
                const bool is_faulty =
                    site.is_broken(listing.url) || site.redirects(listing.url).hops > 0;
                return is_faulty ? site.outcome(listing.url) : "";
            });
        },
};

constexpr Rule sitemap_url_not_indexable{
    .id = "sitemap-url-not-indexable",
    .severity = Severity::warning,
    .title = "Sitemap lists a page that cannot be indexed",
    .when = "A URL in a sitemap is marked noindex, is disallowed, or has another canonical.",
    .why = "The sitemap asks for the page to be listed, and the site forbids it.",
    .fix = "Take it out of the sitemap, or let it be indexed.",
    .source = source::sitemaps,
    .weight = great_harm,
    .is_one_per_url = true,
    .subject = Subject::listing,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            note_listings(site, notes,
                          [&](const Listing& listing) { return site.exclusion(listing.url); });
        },
};

constexpr Rule sitemap_url_foreign{
    .id = "sitemap-url-foreign",
    .severity = Severity::warning,
    .title = "Sitemap lists another host or scheme",
    .when =
        "A URL in a sitemap has another scheme, host or port than both the site and the sitemap.",
    .why = "Search engines ignore such entries. They often come from a wrong base URL.",
    .fix = "List addresses with the site's own scheme and host.",
    .source = source::sitemaps,
    .is_one_per_url = true,
    .subject = Subject::listing,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            // A sitemap may be kept on another host than the site that it lists.
            const std::string home = site.model().url(site.home()).origin();
            note_listings(site, notes, [&](const Listing& listing) {
                const std::string origin = site.model().url(listing.url).origin();
                const bool is_foreign =
                    origin != home && origin != file_of(site, listing).url.origin();
                return is_foreign ? fmt::format("is not on {}", home) : "";
            });
        },
};

constexpr Rule sitemap_url_repeated{
    .id = "sitemap-url-repeated",
    .title = "URL is in several sitemaps",
    .when = "Two or more sitemaps list a URL. Feeds do not count.",
    .why = "It blurs the figures that search engines report for each sitemap.",
    .fix = "List each page once.",
    .source = source::sitemaps,
    .is_one_per_url = true,
    .subject = Subject::listing,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            std::vector<const SitemapFile*> firsts(site.model().size());
            note_listings(site, notes, [&](const Listing& listing) -> std::string {
                const SitemapFile& file = file_of(site, listing);
                const SitemapFile*& first = firsts[listing.url.value];
                // A feed is meant to repeat the newest pages.
                if (file.is_feed) {
                    return {};
                }
                first = first ? first : &file;
                return first->url == file.url ? "" : fmt::format("also in {}", first->url.href());
            });
        },
};

bool is_listed_by_canonical(const Site& site, UrlId id) {
    const std::optional<UrlId> canonical = site.visit(id).first(ReferenceKind::canonical);
    return canonical && site.metrics(*canonical).in_sitemap;
}

constexpr Rule sitemap_omits_page{
    .id = "sitemap-omits-page",
    .title = "Page is in no sitemap",
    .when =
        "The site has sitemaps, and none lists this indexable page. Later pages of a series are "
        "left out.",
    .why = "Search engines may find it, and its changes, later than they could.",
    .fix = "Add it to the sitemap, or mark it noindex if it should not be listed.",
    .source = source::sitemaps,
    .weight = small_harm,
    .unless = [](const Site& site) -> std::string_view {
        if (site.audit_context().stopped) {
            return "the audit was stopped, perhaps before it had read every sitemap";
        }
        const bool is_partial =
            std::ranges::any_of(site.model().sitemaps(), [](const SitemapFile& file) {
                return file.capped || (file.named && !file.fault.empty());
            });
        if (is_partial || site.audit_context().sitemaps_unread) {
            return "a sitemap could not be read to its end";
        }
        return has_sitemap(site) ? "" : "no sitemap was found";
    },
    .only_indexable = true,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            if (!site.metrics(id).in_sitemap && !is_listed_by_canonical(site, id) &&
                !place_in_series(site.model().url(id)).is_later) {
                notes.add("It is indexable, and no sitemap lists it.");
            }
        },
};

constexpr Rule sitemap_lastmod_invalid{
    .id = "sitemap-lastmod-invalid",
    .severity = Severity::warning,
    .title = "Sitemap date is not valid",
    .when = "A lastmod is no W3C date, or lies in the future.",
    .why = "Search engines ignore it, and so do not learn when the page changed.",
    .fix = "Give the date of the last real change, as in 2024-05-31 or 2024-05-31T09:00:00Z.",
    .source = source::sitemaps,
    .is_one_per_url = true,
    .subject = Subject::listing,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            note_listings(site, notes, [&](const Listing& listing) -> std::string {
                const std::string_view written = site.text(listing.lastmod);
                if (written.empty()) {
                    return {};
                }
                const std::optional<Time> time = sitemap::parse_date(written);
                if (!time || !(sitemap::is_w3c_date(written) || file_of(site, listing).is_feed)) {
                    return fmt::format("its lastmod {} is no W3C date", in_quotes(written));
                }
                // A date alone has no zone, so it may be a day ahead of ours. Clocks differ too.
                const auto slack = written.contains(':') ? 1h : 24h;
                const bool is_future = *time > site.audit_context().now + slack;
                return is_future
                           ? fmt::format("its lastmod {} lies in the future", in_quotes(written))
                           : "";
            });
        },
};

std::string untrue_lastmod(const Site& site, const Listing& listing) {
    const SavedPage* saved_page = site.model().saved_page(listing.url);
    const PageFacts* page = site.page(listing.url);
    const std::string_view written = site.text(listing.lastmod);
    const std::optional<Time> time = sitemap::parse_date(written);
    const std::optional<Time> before =
        saved_page ? sitemap::parse_date(saved_page->lastmod) : std::nullopt;
    if (!page || !time || !before) {
        return {};
    }
    if (saved_page->main_text_hash == 0) {
        return "";
    }
    if (saved_page->main_text_hash == page->main_text_hash) {
        return time == before
                   ? ""
                   : fmt::format("its lastmod went from {} to {} while the text stayed the same",
                                 saved_page->lastmod, written);
    }
    // A date without a time cannot show a second change on the same day.
    const bool is_today =
        !written.contains(':') && std::chrono::abs(site.audit_context().now - *time) < 36h;
    return time != before || is_today
               ? ""
               : fmt::format("the text has changed and its lastmod is still {}", written);
}

constexpr Rule sitemap_lastmod_untrue{
    .id = "sitemap-lastmod-untrue",
    .title = "Sitemap date does not follow the page",
    .when = "Only one of a page's main text and its lastmod has changed since the last audit.",
    .why = "Search engines stop heeding dates that prove unreliable.",
    .fix = "Set lastmod when the content changes, not when the site is built.",
    .source = source::sitemaps,
    .is_one_per_url = true,
    .unless = [](const Site& site) -> std::string_view {
        return site.model().has_saved_pages() ? "" : "there is no earlier audit to compare with";
    },
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            // Only a URL's first lastmod is saved between audits, so only that one is compared.
            std::vector<bool> is_done(site.model().size());
            note_listings(site, notes, [&](const Listing& listing) -> std::string {
                if (listing.lastmod == TextId{} || is_done[listing.url.value]) {
                    return {};
                }
                is_done[listing.url.value] = true;
                return untrue_lastmod(site, listing);
            });
        },
};

}  // namespace

Family sitemap_rules() {
    return {"Sitemaps",
            {&sitemap_missing, &sitemap_unreadable, &sitemap_too_large, &sitemap_url_not_200,
             &sitemap_url_not_indexable, &sitemap_url_foreign, &sitemap_url_repeated,
             &sitemap_omits_page, &sitemap_lastmod_invalid, &sitemap_lastmod_untrue}};
}

}  // namespace amble::audit
