#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/text.hpp"
#include "formats/dom/node.hpp"
#include "jobs/audit/checks/model.hpp"
#include "jobs/audit/checks/results.hpp"
#include "jobs/audit/checks/rules/sources.hpp"

namespace amble::audit {

struct Response;
struct Page;
class Site;
class SiteNotes;

/// Collects one check's findings at one URL.
class Notes {
public:
    /// What a note is, beside its evidence.
    struct About {
        /// Identifies the fault, and must be the same on every page and in every audit that has it.
        /// Only the first note with each cause is kept.
        std::string_view cause;
        /// The evidence then names it by a selector, and counts the others on the page.
        dom::Node element;
        FaultTraits traits;
        std::string_view made_id;
    };

    /// `effective` must outlive this object.
    Notes(const EffectiveSettings& effective, CheckId check)
        : effective_(&effective), check_(check) {}

    std::uint64_t limit(Limit which) const { return (*effective_)[which]; }

    template <class... Args>
    void add_about(const About& about, fmt::format_string<Args...> detail, Args&&... args) {
        if (is_new(about)) {
            keep(about, fmt::vformat(detail, fmt::make_format_args(args...)));
        }
    }
    template <class... Args>
    void add_for(std::string_view cause, fmt::format_string<Args...> detail, Args&&... args) {
        add_about({.cause = cause}, detail, std::forward<Args>(args)...);
    }
    /// For a check that has no cause to group its findings by.
    template <class... Args>
    void add(fmt::format_string<Args...> detail, Args&&... args) {
        add_about({}, detail, std::forward<Args>(args)...);
    }
    /// The detail is its own cause.
    template <class... Args>
    void add_distinct(fmt::format_string<Args...> detail, Args&&... args) {
        const std::string text = fmt::vformat(detail, fmt::make_format_args(args...));
        add_for(text, "{}", text);
    }

    std::vector<FoundFault> take() &&;

private:
    bool is_new(const About& about);
    void keep(const About& about, std::string_view detail);

    const EffectiveSettings* effective_;
    CheckId check_;
    std::vector<FoundFault> faults_;
    std::unordered_set<std::uint64_t> causes_;
    std::uint64_t elements_ = 0;
};

/// When the findings that share a cause become one.
enum class Fold : std::uint8_t {
    never,
    when_common,  ///< A template's fault: from `fewest_for_a_template` URLs on.
    always,       ///< A fault of the server's settings.
};

constexpr std::size_t fewest_for_a_template = 10;

// Values of `Rule::weight`.
constexpr float slight_harm = 0.1F;
constexpr float small_harm = 0.4F;
constexpr float great_harm = 3;
/// It keeps the whole site out of search.
constexpr float total_harm = 100;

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
    /// What one finding costs a page, against others of its severity.
    float weight = 1;
    Fold fold = Fold::never;
    bool is_one_per_url = false;
    /// What the audit must have seen for the lack of a finding to mean that the check passed. If
    /// there is none, it follows from which of the members below are set.
    std::optional<Subject> subject;
    /// Why the check cannot be measured in this audit, or empty if it can.
    std::string_view (*unless)(const Site&) = nullptr;
    /// Limits `on_response`, `on_page` and `on_visit` to indexable pages.
    bool only_indexable = false;
    /// `on_visit` is also called for the URLs on other hosts that the user listed.
    bool judges_listed = false;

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
std::string_view nothing_was_measured(const Site& site);
std::string_view host_is_loopback(const Site& site);

/// Such as `main > h1 ("Prices")`.
std::string name_element(const ElementNote& element);
/// " There are 3 more on the page.", for 4 in all. Empty for 1.
std::string how_many_more(std::uint64_t count);

struct Family {
    std::string_view name;
    std::vector<const Rule*> rules;
};

Family indexing_rules();
Family response_rules();
Family redirect_rules();
Family robots_rules();
Family ai_signal_rules();
Family canonical_rules();
Family title_rules();
Family content_rules();
Family stray_text_rules();
Family link_rules();
Family anchor_rules();
Family site_structure_rules();
Family url_rules();
Family language_rules();
Family pagination_rules();
Family sitemap_rules();
Family resource_rules();
Family security_rules();
Family security_header_rules();
Family performance_rules();
Family lab_rules();
Family markup_rules();
Family accessibility_rules();
Family structured_data_rules();
Family rendering_rules();
Family custom_rules();

// Each adds the checks that its family makes at run time.
void add_accessibility_checks(const Model& model, Catalogue& checks);
void add_custom_checks(const Settings& settings, Catalogue& checks);

/// By `CheckId`.
std::span<const Rule* const> all_rules();

}  // namespace amble::audit
