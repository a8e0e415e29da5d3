#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/text.hpp"
#include "jobs/audit/checks/model.hpp"

namespace amble::audit {

struct Response;
struct Page;
class Site;
class SiteNotes;

/// Collects one check's findings at one URL.
class Notes {
public:
    /// `tuned` must outlive this object.
    Notes(const EffectiveSettings& effective, CheckId check)
        : effective_(&effective), check_(check) {}

    std::uint64_t limit(Limit which) const { return (*effective_)[which]; }

    /// `cause` identifies the fault, and must be the same on every page and in every audit that has
    /// it. Only the first note with each cause is kept.
    template <class... Args>
    void add_for(std::string_view cause, fmt::format_string<Args...> detail, Args&&... args) {
        keep(cause, fmt::vformat(detail, fmt::make_format_args(args...)));
    }
    /// For a check that has no cause to group its findings by.
    template <class... Args>
    void add(fmt::format_string<Args...> detail, Args&&... args) {
        keep({}, fmt::vformat(detail, fmt::make_format_args(args...)));
    }
    /// The detail is its own cause.
    template <class... Args>
    void add_distinct(fmt::format_string<Args...> detail, Args&&... args) {
        const std::string text = fmt::vformat(detail, fmt::make_format_args(args...));
        keep(text, text);
    }

    std::vector<FoundFault> take() &&;

private:
    void keep(std::string_view cause, std::string_view detail);

    const EffectiveSettings* effective_;
    CheckId check_;
    std::vector<FoundFault> faults_;
    std::unordered_set<std::uint64_t> causes_;
};

/// A check's description and its logic, which is any of the four `on_` functions. The first two run
/// as each response arrives, so that little of it need be kept; the others run when the audit is
/// over. None of them is called for a bot check or a probe.
struct Rule {
    std::string_view id;
    /// Only warnings and errors state theirs.
    Severity severity = Severity::notice;
    std::string_view title;
    std::string_view when;
    std::string_view why;
    std::string_view fix;
    std::string_view source;
    int revision = 1;
    /// Why the check cannot be measured in this audit, or empty if it can.
    std::string_view (*unless)(const Site&) = nullptr;
    /// Limits `on_response`, `on_page` and `on_visit` to indexable pages.
    bool only_indexable = false;

    /// For each response from the site, of any status.
    void (*on_response)(const Response&, Notes&) = nullptr;
    /// For each HTML page.
    void (*on_page)(const Page&, Notes&) = nullptr;
    /// For each of the site's URLs that was requested.
    void (*on_visit)(const Site&, UrlId, Notes&) = nullptr;
    void (*on_site)(const Site&, SiteNotes&) = nullptr;
};

// For `Rule::unless`.
std::string_view graph_is_partial(const Site& site);
std::string_view outside_is_unchecked(const Site& site);
std::string_view nothing_was_rendered(const Site& site);
std::string_view host_is_loopback(const Site& site);

struct Family {
    std::string_view name;
    std::vector<const Rule*> rules;
};

Family response_rules();
Family robots_rules();
Family ai_signal_rules();
Family canonical_rules();
Family title_rules();
Family content_rules();
Family link_rules();
Family site_structure_rules();
Family url_rules();
Family language_rules();
Family pagination_rules();
Family sitemap_rules();
Family resource_rules();
Family security_rules();
Family security_header_rules();
Family performance_rules();
Family markup_rules();
Family structured_data_rules();
Family rendering_rules();

/// By `CheckId`.
std::span<const Rule* const> all_rules();

}  // namespace amble::audit
