#include "jobs/audit/compare/differences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "formats/url/url.hpp"

namespace amble::audit {
namespace {

/// An origin, and the path and query after it.
std::pair<std::string_view, std::string_view> split_origin(std::string_view url) {
    const std::size_t scheme = url.find("://");
    const std::size_t path =
        scheme == std::string_view::npos ? 0 : std::min(url.find('/', scheme + 3), url.size());
    return {url.substr(0, path), url.substr(path)};
}

using PagesByPath = std::map<std::string_view, const PageStateRow*>;

PagesByPath by_path(const AuditedSite& site) {
    const std::string_view own = split_origin(site.audit.home).first;
    PagesByPath pages;
    for (const bool takes_own : {true, false}) {
        for (const PageStateRow& page : site.pages) {
            const auto [origin, path] = split_origin(page.url);
            if ((origin == own) == takes_own && !pages.emplace(path, &page).second) {
                pages.emplace(page.url, &page);
            }
        }
    }
    return pages;
}

FieldValue value_of(std::string_view text) {
    return text.empty() ? FieldValue(nullptr) : FieldValue(std::string(text));
}

template <class Number>
FieldValue value_of(std::optional<Number> number) {
    return number ? FieldValue(std::int64_t{*number}) : FieldValue(nullptr);
}

/// Dates and counters change a few words of many pages.
bool differ_by_a_tenth(std::int64_t a, std::int64_t b) {
    return std::abs(a - b) * 10 > std::max(a, b);
}

class PageComparer {
public:
    PageComparer(const AuditRow& before, const AuditRow& after, std::vector<FieldChange>& changes)
        : before_(before), after_(after), changes_(changes) {}

    void compare(std::string_view path, const PageStateRow& a, const PageStateRow& b) {
        path_ = path;
        note("status", value_of(a.status), value_of(b.status));
        note_url("redirect_to", a.redirect_to, b.redirect_to);
        note("indexability", value_of(a.indexability), value_of(b.indexability));
        // That an error page has lost its title goes without saying.
        if (a.words && b.words) {
            compare_content(a, b);
        }
        if (a.in_sitemap && b.in_sitemap) {
            note("in_sitemap", *a.in_sitemap, *b.in_sitemap);
        }
        if (before_.is_whole && after_.is_whole) {
            note("depth", value_of(a.depth), value_of(b.depth));
        }
    }

private:
    void compare_content(const PageStateRow& a, const PageStateRow& b) {
        note("title", value_of(a.title), value_of(b.title));
        note("description", value_of(a.description), value_of(b.description));
        note("h1", value_of(a.h1), value_of(b.h1));
        note_url("canonical", a.canonical, b.canonical);
        if (a.language && b.language) {
            note("language", value_of(*a.language), value_of(*b.language));
        }
        if (differ_by_a_tenth(a.words.value_or(0), b.words.value_or(0))) {
            note("words", value_of(a.words), value_of(b.words));
        }
    }

    void note(std::string_view field, FieldValue before, FieldValue after) {
        if (before != after) {
            changes_.push_back({std::string(path_), field, std::move(before), std::move(after)});
        }
    }

    /// Each site's links to itself are alike, and so are two that name the same URL.
    void note_url(std::string_view field, std::string_view before, std::string_view after) {
        const auto relative = [](std::string_view url, const AuditRow& audit) {
            const auto [origin, path] = split_origin(url);
            return normal_href(origin == split_origin(audit.home).first ? path : url);
        };
        if (relative(before, before_) != relative(after, after_)) {
            note(field, value_of(before), value_of(after));
        }
    }

    const AuditRow& before_;
    const AuditRow& after_;
    std::vector<FieldChange>& changes_;
    std::string_view path_;
};

/// Adds the pages that only `own` has. If the other audit is partial, it may only have missed them.
std::uint64_t note_unmatched(const PagesByPath& own, const PagesByPath& other,
                             const AuditRow& other_audit, bool is_before, PageDifferences& found) {
    std::vector<FieldChange> unmatched;
    for (const auto& [path, page] : own) {
        if (!other.contains(path)) {
            FieldChange& change = unmatched.emplace_back(
                FieldChange{std::string(path), page->status ? "status" : "indexability"});
            (is_before ? change.before : change.after) =
                page->status ? value_of(page->status) : value_of(page->indexability);
        }
    }
    if (!other_audit.is_whole && !unmatched.empty()) {
        found.caveats.push_back(fmt::format(
            "{} of the {} audit, such as {}, could not be compared, since the other read only part "
            "of its site. Audit it with --max-pages none.",
            counted(unmatched.size(), "page"), is_before ? "first" : "second",
            printable(unmatched.front().path)));
        return 0;
    }
    found.changes.insert(found.changes.end(), unmatched.begin(), unmatched.end());
    return unmatched.size();
}

}  // namespace

std::string in_words(const FieldValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return *text;
    }
    if (const auto* count = std::get_if<std::int64_t>(&value)) {
        return std::to_string(*count);
    }
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag ? "yes" : "no";
    }
    return "none";
}

std::string PageDifferences::summary() const {
    std::string text = fmt::format("Both audits have {}, of which {} {}.", counted(shared, "page"),
                                   format_count(changed), changed == 1 ? "differs" : "differ");
    for (const auto& [count, which] : {std::pair(removed, "first"), std::pair(added, "second")}) {
        if (count > 0) {
            text += fmt::format(" Only the {} has {}.", which, counted(count, "other page"));
        }
    }
    return text;
}

PageDifferences compare_pages(const AuditedSite& before, const AuditedSite& after) {
    const PagesByPath earlier = by_path(before);
    const PagesByPath later = by_path(after);
    PageDifferences found;
    PageComparer comparer(before.audit, after.audit, found.changes);
    for (const auto& [path, page] : earlier) {
        if (const auto match = later.find(path); match != later.end()) {
            const std::size_t count = found.changes.size();
            comparer.compare(path, *page, *match->second);
            ++found.shared;
            found.changed += found.changes.size() > count ? 1U : 0U;
        }
    }
    found.removed = note_unmatched(earlier, later, after.audit, true, found);
    found.added = note_unmatched(later, earlier, before.audit, false, found);
    std::ranges::stable_sort(found.changes, {}, &FieldChange::path);
    if (before.audit.was_rendered != after.audit.was_rendered) {
        found.caveats.emplace_back(
            "Only one of the audits ran the pages' scripts, which may be why they differ.");
    }
    return found;
}

}  // namespace amble::audit
