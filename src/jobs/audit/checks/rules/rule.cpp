#include "jobs/audit/checks/rules/rule.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "formats/url/suffix.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

constexpr std::size_t most_errors = 100;
constexpr std::size_t most_lesser_findings = 20;
constexpr std::size_t longest_detail = 700;
constexpr std::size_t longest_cause = 300;

std::string bounded_cause(std::string_view cause) {
    if (cause.size() <= longest_cause) {
        return printable(cause);
    }
    return fmt::format("{} {:016x}", printable(shortened(cause, longest_cause)), hash64(cause));
}

/// A list of URLs covers the whole link graph if it has the start page and every linked page.
bool leaves_pages_unread(const Site& site) {
    return std::ranges::any_of(site.model().ids(), [&](UrlId id) {
        return (id == site.home() || site.usage(id).linked) && site.is_internal(id) &&
               site.indexability(id) == Indexability::not_fetched &&
               !has_non_page_suffix(site.model().url(id));
    });
}

}  // namespace

void Notes::keep(std::string_view cause, std::string_view detail) {
    const bool is_error = effective_->checks[check_.value].severity == Severity::error;
    if (causes_.insert(hash64(cause)).second &&
        faults_.size() < (is_error ? most_errors : most_lesser_findings)) {
        faults_.push_back(
            {check_, printable(shortened(detail, longest_detail)), bounded_cause(cause)});
    }
}

std::vector<FoundFault> Notes::take() && {
    if (causes_.size() > faults_.size()) {
        faults_.back().detail += fmt::format(" There are {} more like this here.",
                                             format_count(causes_.size() - faults_.size()));
    }
    return std::move(faults_);
}

std::string_view graph_is_partial(const Site& site) {
    if (site.audit_context().stopped) {
        return "the audit was stopped before it had seen every link";
    }
    if (site.audit_context().capped) {
        return "the audit reached its cap before it had seen every link; raise --max-pages";
    }
    return site.audit_context().list_only && leaves_pages_unread(site)
               ? "only the listed URLs were read, and they link to others"
               : "";
}

std::string_view outside_is_unchecked(const Site& site) {
    return site.audit_context().external ? "" : "other hosts are asked only with --external";
}

std::string_view nothing_was_rendered(const Site& site) {
    return site.audit_context().rendered ? "" : "pages were not rendered in a browser";
}

std::string_view host_is_loopback(const Site& site) {
    const bool is_loopback = is_loopback_host(site.audit_context().start.host());
    return is_loopback ? "does not apply on a loopback host" : "";
}

}  // namespace amble::audit
