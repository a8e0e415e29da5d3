// What each check really looked at, so that only a fault that was mended is called fixed.

#include <algorithm>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

bool is_whole(const AuditContext& audit) {
    return !audit.capped && !audit.stopped && !audit.list_only;
}

constexpr std::size_t bit(Subject subject) {
    return std::to_underlying(subject);
}

/// What the audit saw of the site as a whole.
struct Overview {
    explicit Overview(const Site& site) {
        const Model& model = site.model();
        const AuditContext& audit = site.audit_context();
        has_home =
            site.answer(site.home()).status == 200 && site.answer(site.home()).bot_check.empty();
        // A page that fails now may still hold the links that it held before.
        has_all_links =
            has_home && is_whole(audit) && std::ranges::none_of(model.ids(), [&](UrlId id) {
                const Answer& answer = site.answer(id);
                return model.visit(id) && answer.purpose == Purpose::page &&
                       (answer.status == 0 || answer.status >= 500 || !answer.bot_check.empty());
            });
        has_made_up = model.made_up() && model.made_up()->answer.status > 0 &&
                      model.made_up()->answer.status < 500;
        has_robots = !model.robots().empty() && std::ranges::all_of(model.robots(), was_read);
        has_sitemaps = has_robots && !audit.stopped && !audit.sitemaps_unread &&
                       !model.sitemaps().empty() &&
                       std::ranges::none_of(model.sitemaps(), [](const SitemapFile& file) {
                           return file.capped || (file.named && !file.fault.empty());
                       });
    }

    bool has_home = false;
    bool has_all_links = false;
    bool has_made_up = false;
    bool has_robots = false;
    bool has_sitemaps = false;
};

Subjects seen_of(const Site& site, UrlId id, const Overview& overview,
                 const EffectiveSettings& settings) {
    const Answer& answer = site.answer(id);
    const PageFacts* page = site.page(id);
    const bool has_answered = answer.status > 0 && answer.status < 500 && answer.bot_check.empty();
    const bool is_dropped = overview.has_all_links && !site.usage(id).wanted;
    const bool is_ok = has_answered && answer.status == 200;
    const bool is_read = page && (page->rendered || !site.audit_context().rendered);
    const bool is_indexable =
        is_read && page->was_judged_as_indexable && site.is_indexable_page(id);
    const bool is_quick = answer.first_byte <= Duration(settings[Limit::first_byte_max]);
    Subjects seen;
    seen[bit(Subject::response)] = is_ok && (!answer.page || is_read);
    seen[bit(Subject::page)] = is_read;
    seen[bit(Subject::indexable_page)] = is_indexable;
    seen[bit(Subject::page_beside_made_up)] = is_read && overview.has_made_up;
    seen[bit(Subject::compared_page)] = is_indexable && overview.has_all_links;
    seen[bit(Subject::timing)] = is_ok && (is_quick || site.model().times_alone().contains(id));
    seen[bit(Subject::address)] = has_answered || is_dropped;
    seen[bit(Subject::listing)] = overview.has_sitemaps && (is_ok || !site.metrics(id).in_sitemap);
    seen[bit(Subject::robots)] =
        overview.has_robots &&
        (site.indexability(id) != Indexability::disallowed || overview.has_all_links);
    seen[bit(Subject::site)] = overview.has_home;
    return seen;
}

Subject subject_of(const Rule& rule) {
    if (rule.subject) {
        return *rule.subject;
    }
    if (rule.only_indexable) {
        return Subject::indexable_page;
    }
    return rule.on_page ? Subject::page : Subject::response;
}

/// Whether the page still refers to `cause`, and that reference was not seen to work.
bool is_target_in_doubt(UrlId page, std::string_view cause, const Model& model,
                        const Results& results) {
    const std::optional<Url> url = Url::parse(cause);
    const std::optional<UrlId> target = url ? model.find(*url) : std::nullopt;
    if (!target || !model.visit(page)) {
        return false;
    }
    const std::vector<PackedReference>& references = model.visit(page)->references;
    const auto reference = std::ranges::find(references, *target, &PackedReference::target);
    if (reference == references.end()) {
        return false;
    }
    if (reference->traits.place != Place::main &&
        !results.seen[page.value][bit(Subject::indexable_page)]) {
        return true;
    }
    const RedirectChain& chain = results.redirects[target->value];
    const Visit* end = model.visit(chain.end);
    if (!end) {
        return chain.hops == 0 || results.metrics(chain.end).internal;
    }
    return chain.loops || end->answer.status == 0 || end->answer.status >= 400 ||
           !end->answer.bot_check.empty();
}

/// Whether the cause is still reported, though by a finding that stands for more or fewer URLs.
bool was_refolded(const FindingName& earlier, const Results& results) {
    const std::optional<CheckId> check = results.checks.find(earlier.check);
    const std::optional<TextId> cause =
        earlier.cause.empty() ? TextId{} : results.texts.find(earlier.cause);
    const auto found =
        check && cause ? results.is_folded.find({*check, *cause}) : results.is_folded.end();
    return found != results.is_folded.end() && (found->second || earlier.urls > 1);
}

}  // namespace

void note_coverage(const Site& site, const SettingsByUrl& settings, Results& results) {
    const Model& model = site.model();
    const Overview overview(site);
    results.seen.reserve(model.size());
    for (const UrlId id : model.ids()) {
        results.seen.push_back(seen_of(site, id, overview, settings[id]));
    }
    for (const auto& [id, measurement] : model.measurements()) {
        results.seen[id.value][bit(Subject::speed)] = measurement.speed && measurement.speed->lcp;
        results.seen[id.value][bit(Subject::accessibility)] = measurement.violations.has_value();
    }
    results.seen_of_unmet[bit(Subject::address)] = overview.has_all_links;
    results.seen_of_unmet[bit(Subject::robots)] = overview.has_all_links && overview.has_robots;
    results.seen_of_unmet[bit(Subject::listing)] = overview.has_sitemaps;
    for (const Finding& finding : results.findings) {
        results.is_folded[{finding.check, finding.cause}] |= finding.urls > 1;
    }
}

bool was_rechecked(const FindingName& earlier, const Model& model, const Results& results) {
    // A rule of axe-core that no page breaks any more is not in the catalogue.
    const std::optional<CheckId> maker = maker_of(earlier.check);
    const std::optional<CheckId> check = maker ? maker : find_check(earlier.check);
    const std::optional<Url> url = Url::parse(earlier.url);
    const Settings& settings = results.settings;
    if (!check || !url ||
        (earlier.check.starts_with("custom-") && !results.checks.find(earlier.check)) ||
        std::ranges::count(results.not_measured, *check, &NotMeasured::check) > 0 ||
        !settings.state_of(earlier.check, settings.matching(earlier.url)).enabled ||
        was_refolded(earlier, results)) {
        return false;
    }
    const Rule& rule = *all_rules()[check->value];
    const Subject subject = subject_of(rule);
    const std::optional<UrlId> id = model.find(*url);
    if (!id) {
        const SiteScope& scope = model.audit_context().scope;
        return results.seen_of_unmet[bit(subject)] &&
               (subject == Subject::listing || scope.has_page_host(url->host()) ||
                scope.has_asset_host(url->host()));
    }
    const bool judges_targets = (rule.on_visit || rule.on_site) && subject != Subject::listing;
    return results.seen[id->value][bit(subject)] &&
           !(judges_targets && is_target_in_doubt(*id, earlier.cause, model, results));
}

}  // namespace amble::audit
