#include "jobs/audit/checks/results.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// Runs one check after another over a finished site.
class Runner {
public:
    Runner(const Site& site, const SettingsByUrl& settings, Results& results)
        : site_(&site), settings_(&settings), results_(&results) {}

    void run(CheckId check, const Rule& rule) {
        check_ = check;
        rule_ = &rule;
        urls_.clear();
        if (const std::string_view reason = why_not(); !reason.empty()) {
            results_->not_measured.push_back({check, std::string(reason)});
            return;
        }
        for (const UrlId id : site_->judged()) {
            run_at(id);
        }
        for (const UrlId id :
             rule.judges_listed ? std::span(site_->listed_elsewhere()) : std::span<const UrlId>()) {
            run_at(id);
        }
        if (rule.on_site) {
            SiteNotes notes(*settings_, check);
            rule.on_site(*site_, notes);
            for (auto& [id, found] : std::move(notes).take()) {
                if (site_->answer(id).bot_check.empty() || rule.id == "bot-challenge") {
                    keep_all(id, std::move(found));
                }
            }
        }
    }

    /// For each finding.
    const std::vector<Fold>& folds() const { return folds_; }

private:
    EffectiveSettings::State state_at(UrlId id) const {
        return (*settings_)[id].checks[check_.value];
    }

    std::string_view why_not() const {
        if (std::ranges::none_of(site_->model().ids(),
                                 [this](UrlId id) { return state_at(id).enabled; })) {
            return "switched off in the configuration";
        }
        return rule_->unless ? rule_->unless(*site_) : "";
    }

    void run_at(UrlId id) {
        if (!state_at(id).enabled || (rule_->only_indexable && !site_->is_indexable_page(id))) {
            return;
        }
        for (const Fault& fault :
             std::ranges::equal_range(site_->visit(id).faults, check_, {}, &Fault::check)) {
            keep(id, site_->text(fault.detail),
                 {.cause = site_->text(fault.cause),
                  .traits = fault.traits,
                  .made_id = site_->text(fault.made_id)});
        }
        if (rule_->on_visit) {
            Notes notes((*settings_)[id], check_);
            rule_->on_visit(*site_, id, notes);
            keep_all(id, std::move(notes));
        }
    }

    void keep_all(UrlId id, Notes notes) {
        for (const FoundFault& fault : std::move(notes).take()) {
            keep(id, fault.detail,
                 {.cause = fault.cause, .traits = fault.traits, .made_id = fault.made_id});
        }
    }

    void keep(UrlId id, std::string_view detail, const Notes::About& about) {
        const bool is_made = !about.made_id.empty();
        const Settings& settings = results_->settings;
        const std::optional<CheckId> check =
            is_made ? results_->checks.find(about.made_id) : check_;
        const EffectiveSettings::State state =
            is_made ? settings.state_of(about.made_id, settings.matching(site_->href(id)))
                    : state_at(id);
        if (!check || !state.enabled ||
            (rule_->is_one_per_url && !urls_.emplace(*check, id).second)) {
            return;
        }
        const Severity usual = about.traits.severity.value_or(results_->checks[*check].severity);
        results_->findings.push_back({*check, state.severity.value_or(usual), id,
                                      results_->texts.add(detail),
                                      results_->texts.add(about.cause)});
        folds_.push_back(about.traits.is_site_wide ? Fold::always : rule_->fold);
    }

    const Site* site_;
    const SettingsByUrl* settings_;
    Results* results_;
    CheckId check_;
    const Rule* rule_ = nullptr;
    /// Those that have a finding of the present rule, if it gives one at most.
    std::set<std::pair<CheckId, UrlId>> urls_;
    std::vector<Fold> folds_;
};

}  // namespace

std::string_view name_of(Indexability indexability) {
    static constexpr auto names =
        std::to_array<std::string_view>({"indexable", "not fetched", "disallowed", "failed",
                                         "bot check", "redirect", "noindex", "canonicalised"});
    return names.at(static_cast<std::size_t>(indexability));
}

std::string_view name_of(SiteVerdict::Grade grade) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"unread", "not indexable", "has errors", "has warnings", "sound"});
    return names.at(static_cast<std::size_t>(grade));
}

std::vector<UrlId> slow_sample(const Model& model, const Settings& settings) {
    constexpr std::size_t most = 5;
    const SettingsByUrl by_url(model, settings);
    const CheckId check = find_check("response-slow").value();
    const auto wait_of = [&](UrlId id) {
        return model.visit(id)->answer.first_byte.value_or(Duration());
    };
    std::vector<UrlId> slow;
    for (const UrlId id : model.ids()) {
        if (model.page(id) && by_url[id].checks[check.value].enabled &&
            wait_of(id) > Duration(by_url[id][Limit::first_byte_max])) {
            slow.push_back(id);
        }
    }
    std::ranges::stable_sort(slow, std::greater(), wait_of);
    // From the slowest to the least slow, at even steps.
    std::vector<UrlId> sample;
    const std::size_t count = std::min(most, slow.size());
    sample.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        sample.push_back(slow[count == 1 ? 0 : i * (slow.size() - 1) / (count - 1)]);
    }
    return sample;
}

const Rule& rule_of(CheckId id, const Catalogue& checks) {
    const bool is_made = id.value >= all_rules().size();
    return *all_rules()[is_made ? maker_of(checks[id].id).value().value : id.value];
}

Results run_checks(const Model& model, const Settings& settings) {
    Results results{.settings = settings};
    add_accessibility_checks(model, results.checks);
    add_custom_checks(settings, results.checks);
    Site site(model);
    const SettingsByUrl by_url(model, settings);
    Runner runner(site, by_url, results);
    for (CheckId check; check.value < all_rules().size(); ++check.value) {
        runner.run(check, *all_rules()[check.value]);
    }
    if (model.times_alone().empty() && !slow_sample(model, settings).empty()) {
        results.not_measured.push_back(
            {find_check("response-slow").value(), "the slow pages were not asked for again alone"});
    }
    fold_findings(site, runner.folds(), results);
    std::ranges::stable_sort(results.findings, {}, &Finding::check);
    trace_causes(site, results);
    weigh_findings(site, results);
    note_coverage(site, by_url, results);
    for (const UrlId id : model.ids()) {
        results.redirects.push_back(site.redirects(id));
        if (model.visit(id) && model.visit(id)->answer.purpose == Purpose::page) {
            results.pages.push_back(id);
        }
    }
    results.verdict = verdict_on(site, results);
    results.url_metrics = std::move(site).take_url_metrics();
    results.inlinks = Inlinks(model);
    for (const UrlId id : model.ids()) {
        results.url_metrics[id.value].inlinks =
            static_cast<std::uint32_t>(results.inlinks[id].size());
    }
    return results;
}

std::vector<std::pair<UrlId, SavedPage>> saved_pages_of(const Model& model) {
    std::vector<TextId> lastmods(model.size());
    for (const Listing& listing : model.listings()) {
        if (lastmods[listing.url.value] == TextId{}) {
            lastmods[listing.url.value] = listing.lastmod;
        }
    }
    std::vector<std::pair<UrlId, SavedPage>> saved_pages;
    for (const UrlId id : model.ids()) {
        if (const PageFacts* page = model.page(id)) {
            saved_pages.emplace_back(
                id, SavedPage{model.visit(id)->answer.body_hash, page->main_text_hash,
                              std::string(model.text(lastmods[id.value]))});
        }
    }
    return saved_pages;
}

}  // namespace amble::audit
