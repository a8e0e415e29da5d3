#include <algorithm>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

using Grade = SiteVerdict::Grade;

/// Completes "Search engines are kept from this site: ...", or is empty.
std::string what_shuts_them_out(const Site& site, const Results& results, bool has_indexable_page) {
    if (site.indexability(site.home()) == Indexability::disallowed) {
        return "robots.txt closes the home page to Googlebot";
    }
    const std::string robots_txt = site.model().url(site.home()).origin() + "/robots.txt";
    for (const Finding& finding : results.findings) {
        const std::string_view id = results.checks[finding.check].id;
        if (id == "robots-unreachable" && results.texts[finding.cause] == robots_txt) {
            return "its robots.txt cannot be read";
        }
        if (id == "noindex-sitewide") {
            return "the home page or most pages are marked noindex";
        }
        if (id == "canonical-sitewide") {
            return "most pages name another address as their canonical";
        }
    }
    return has_indexable_page ? "" : "no page that was read is indexable";
}

}  // namespace

SiteVerdict verdict_on(const Site& site, const Results& results) {
    std::uint64_t read = 0;
    std::uint64_t indexable = 0;
    for (const UrlId id : results.pages) {
        read += site.model().page(id) ? 1U : 0U;
        indexable += site.model().page(id) && site.metrics(id).indexable() ? 1U : 0U;
    }
    const bool checks_redirects =
        !site.model().redirect_map().empty() || site.audit_context().list_only;
    if (read == 0 && !(checks_redirects && std::ranges::any_of(results.pages, [&](UrlId id) {
                           return site.answer(id).is_redirect();
                       }))) {
        return {Grade::unread, "No page could be read, so nothing is known of the site."};
    }
    if (const std::string why = what_shuts_them_out(site, results, indexable > 0 || read == 0);
        !why.empty()) {
        return {Grade::not_indexable,
                fmt::format("Search engines are kept from this site: {}.", why)};
    }
    std::vector<bool> has_error(site.model().size());
    Severity worst = Severity::notice;
    for (const Finding& finding : results.findings) {
        worst = std::max(worst, finding.severity);
        for (const UrlId url : results.urls_of(finding)) {
            has_error[url.value] = has_error[url.value] || finding.severity == Severity::error;
        }
    }
    const auto faulty = static_cast<std::size_t>(
        std::ranges::count_if(results.pages, [&](UrlId id) { return has_error[id.value]; }));
    const int score =
        static_cast<int>(100 * (results.pages.size() - faulty) / results.pages.size());
    const std::string reach = read == 0
                                  ? "Only redirects were read"
                                  : fmt::format("Search engines can index {} of the {} read",
                                                format_count(indexable), counted(read, "page"));
    if (worst == Severity::error) {
        return {Grade::has_errors, reach + ", and there are errors to mend.", std::min(score, 99)};
    }
    return worst == Severity::warning
               ? SiteVerdict{Grade::has_warnings, reach + ", with warnings but no errors.", score}
               : SiteVerdict{Grade::sound, reach + ", with no errors or warnings.", score};
}

}  // namespace amble::audit
