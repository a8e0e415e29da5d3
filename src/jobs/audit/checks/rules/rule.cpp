#include "jobs/audit/checks/rules/rule.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "formats/url/suffix.hpp"
#include "jobs/audit/checks/reading/outline.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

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

bool Notes::is_new(const About& about) {
    elements_ += about.element ? 1U : 0U;
    return causes_.insert(hash64(about.cause) + hash64(about.made_id)).second;
}

void Notes::keep(const About& about, std::string_view detail) {
    std::string evidence = shortened(detail, longest_detail);
    if (about.element) {
        evidence += fmt::format(" It is at {}.", selector_of(about.element));
    }
    faults_.push_back({check_, printable(evidence), bounded_cause(about.cause), about.traits,
                       std::string(about.made_id)});
}

std::vector<FoundFault> Notes::take() && {
    for (FoundFault& fault : faults_) {
        fault.detail += how_many_more(elements_);
    }
    return std::move(faults_);
}

std::string name_element(const ElementNote& element) {
    const std::string selector =
        element.selector.empty() ? "an element" : shortened(element.selector, 200);
    return element.text.empty() ? selector
                                : fmt::format("{} ({})", selector, in_quotes(element.text));
}

std::string how_many_more(std::uint64_t count) {
    return count < 2 ? ""
                     : fmt::format(" There {} {} more on the page.", count == 2 ? "is" : "are",
                                   format_count(count - 1));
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

std::string_view nothing_was_measured(const Site& site) {
    if (!site.audit_context().rendered) {
        return nothing_was_rendered(site);
    }
    if (!site.audit_context().why_unmeasured.empty()) {
        return site.audit_context().why_unmeasured;
    }
    return site.model().measurements().empty() ? "no page was measured" : "";
}

std::string_view host_is_loopback(const Site& site) {
    const bool is_loopback = is_loopback_host(site.audit_context().start.host());
    return is_loopback ? "does not apply on a loopback host" : "";
}

}  // namespace amble::audit
