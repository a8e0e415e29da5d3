#include "jobs/audit/past.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace amble::audit {
namespace {

FindingKey key_of_parts(std::string_view check, std::string_view url, std::string_view cause = {}) {
    return {hash64(fmt::format("{} {} {}", check, url, cause))};
}

/// The cause of some checks only groups their findings, and may change when a neighbour is mended.
std::string_view lasting_cause(const Check& check, std::string_view cause) {
    return check.is_one_per_url ? "" : cause;
}

bool is_among(std::string_view check, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, check) > 0;
}

}  // namespace

FindingKey key_for(const FindingName& name, const Results& results) {
    const std::optional<CheckId> id = results.checks.find(name.check);
    return key_of_parts(name.check, name.url,
                        id ? lasting_cause(results.checks[*id], name.cause) : name.cause);
}

FindingKey key_at(UrlId url, const Finding& finding, const Model& model, const Results& results) {
    const Check& check = results.checks[finding.check];
    return key_of_parts(check.id, model.href(url),
                        lasting_cause(check, results.texts[finding.cause]));
}

Past::Past(sql::Database& database, const AuditRow& previous, const Model& model,
           const Results& results)
    : database_(database),
      previous_(previous),
      model_(model),
      results_(results),
      is_first_seen_(model.size()) {
    for (std::string& name : database.list<std::string>(
             "SELECT name FROM checks WHERE first_audit <= ?", previous.number)) {
        checks_run_.insert(std::move(name));
    }
    if (!is_of_another_release()) {
        mark_first_seen();
    }
}

// A URL that the last audit never met is new to the site if that audit would have met it: it read
// the whole site, or the sitemaps list the URL, or a page that it read now refers to it.
void Past::mark_first_seen() {
    std::vector<UrlKey> requested;
    std::vector<UrlKey> passed_over;
    if (auto row = database_.query("SELECT requested, passed_over FROM audits WHERE id = ?",
                                   previous_.number);
        row.next()) {
        row.read(requested, passed_over);
    }
    std::vector<bool> was_within_reach(model_.size(), previous_.is_whole);
    std::vector<UrlId> unmet;
    for (const UrlId id : model_.ids()) {
        const Visit* visit = model_.visit(id);
        if (!visit) {
            continue;
        }
        if (const UrlKey key = key_of(model_.href(id));
            std::ranges::binary_search(requested, key)) {
            for (const PackedReference& reference : visit->references) {
                was_within_reach[reference.target.value] = true;
            }
        } else if (std::ranges::binary_search(passed_over, key)) {
            is_first_seen_[id.value] = true;
        } else {
            unmet.push_back(id);
        }
    }
    for (const UrlId id : unmet) {
        is_first_seen_[id.value] =
            !was_within_reach[id.value] && !results_.metrics(id).in_sitemap && !model_[id].listed;
    }
}

void Past::add_outdated(std::string_view check, std::string_view url) {
    outdated_.insert(key_of_parts(check, url));
    outdated_.insert(key_of_parts("", url));
}

bool Past::lacks(const Finding& finding) const {
    const std::string_view check = results_.checks[finding.check].id;
    const std::string_view url = model_.href(finding.url);
    if (std::ranges::any_of(results_.urls_of(finding), [&](UrlId id) {
            return keys_.contains(key_at(id, finding, model_, results_)) ||
                   (!outdated_.empty() && outdated_.contains(key_of_parts(check, model_.href(id))));
        })) {
        return false;
    }
    if (is_of_another_release()) {
        return was_plainly_sound(check, url);
    }
    return !outdated_.contains(key_of_parts("", url)) && has_run_at(check, url) &&
           !was_out_of_reach(finding);
}

/// For a page that was fine, these checks mean the same in every release.
bool Past::was_plainly_sound(std::string_view check, std::string_view url) const {
    const bool is_plain =
        is_among(check, {"fetch-failed", "status-4xx", "status-5xx", "title-missing"}) ||
        (check == "link-internal-broken" && previous_.is_whole);
    const auto state = is_plain ? find_page_state(database_, previous_.number, url) : std::nullopt;
    return state && state->words;
}

bool Past::has_run_at(std::string_view check, std::string_view url) const {
    const bool is_axe = check.starts_with("a11y-");
    if (!checks_run_.contains(is_axe ? "a11y-RULE" : check)) {
        return false;
    }
    if (!is_axe &&
        !is_among(check, {"layout-shift", "lcp-slow", "main-thread-blocked", "render-blocking",
                          "image-oversized", "render-overflows-mobile"})) {
        return true;
    }
    // The lab's sample need not be the last audit's.
    const auto state = find_page_state(database_, previous_.number, url);
    return !state || state->was_measured;
}

/// The cause of a finding about a link or a file is that URL, which must have been requested too.
bool Past::was_out_of_reach(const Finding& finding) const {
    const std::optional<Url> cause = Url::parse(results_.texts[finding.cause]);
    const std::optional<UrlId> target = cause ? model_.find(*cause) : std::nullopt;
    return (target && is_first_seen_[target->value]) ||
           std::ranges::all_of(results_.urls_of(finding),
                               [this](UrlId id) -> bool { return is_first_seen_[id.value]; });
}

}  // namespace amble::audit
