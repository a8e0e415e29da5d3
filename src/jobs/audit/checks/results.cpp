#include "jobs/audit/checks/results.hpp"

#include <algorithm>
#include <array>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// Runs one check after another over a finished site.
class Runner {
public:
    Runner(const Site& site, const Settings& settings, Results& results)
        : site_(&site), settings_(site.model(), settings), results_(&results) {}

    void run(CheckId check, const Rule& rule) {
        check_ = check;
        if (const std::string_view reason = why_not(rule); !reason.empty()) {
            results_->not_measured.push_back({check, std::string(reason)});
            return;
        }
        for (const UrlId id : site_->judged()) {
            if (settings_[id].checks[check.value].enabled) {
                run_at(id, rule);
            }
        }
        if (rule.on_site) {
            SiteNotes notes(settings_, check);
            rule.on_site(*site_, notes);
            for (auto& [id, found] : std::move(notes).take()) {
                if (site_->answer(id).bot_check.empty() || rule.id == "bot-challenge") {
                    keep_all(id, std::move(found));
                }
            }
        }
    }

private:
    std::string_view why_not(const Rule& rule) const {
        if (std::ranges::none_of(site_->model().ids(), [this](UrlId id) {
                return settings_[id].checks[check_.value].enabled;
            })) {
            return "switched off in the configuration";
        }
        return rule.unless ? rule.unless(*site_) : "";
    }

    void run_at(UrlId id, const Rule& rule) {
        for (const Fault& fault :
             std::ranges::equal_range(site_->visit(id).faults, check_, {}, &Fault::check)) {
            keep(id, site_->text(fault.detail), site_->text(fault.cause));
        }
        if (rule.on_visit && (!rule.only_indexable || site_->is_indexable_page(id))) {
            Notes notes(settings_[id], check_);
            rule.on_visit(*site_, id, notes);
            keep_all(id, std::move(notes));
        }
    }

    void keep_all(UrlId id, Notes notes) {
        for (const FoundFault& fault : std::move(notes).take()) {
            keep(id, fault.detail, fault.cause);
        }
    }

    void keep(UrlId id, std::string_view detail, std::string_view cause) {
        if (const EffectiveSettings::State state = settings_[id].checks[check_.value];
            state.enabled) {
            results_->findings.push_back({check_, state.severity, id, results_->texts.add(detail),
                                          results_->texts.add(cause)});
        }
    }

    const Site* site_;
    SettingsByUrl settings_;
    Results* results_;
    CheckId check_;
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

bool was_rechecked(const FindingName& earlier, const Model& model, const Results& results) {
    const std::optional<CheckId> check = results.checks.find(earlier.check);
    const std::optional<Url> url = Url::parse(earlier.url);
    const std::optional<UrlId> id = url ? model.find(*url) : std::nullopt;
    return check && id && results.metrics(*id).indexable() &&
           std::ranges::count(results.not_measured, *check, &NotMeasured::check) == 0;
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
        sample.push_back(slow[i * slow.size() / count]);
    }
    return sample;
}

Results run_checks(const Model& model, const Settings& settings) {
    Results results;
    Site site(model);
    Runner runner(site, settings, results);
    for (CheckId check; check.value < all_rules().size(); ++check.value) {
        runner.run(check, *all_rules()[check.value]);
    }
    for (const UrlId id : model.ids()) {
        results.redirects.push_back(site.redirects(id));
    }
    results.url_metrics = std::move(site).take_url_metrics();
    results.inlinks = Inlinks(model);
    for (const UrlId id : model.ids()) {
        results.url_metrics[id.value].inlinks =
            static_cast<std::uint32_t>(results.inlinks[id].size());
        if (model.visit(id) && model.visit(id)->answer.purpose == Purpose::page) {
            results.pages.push_back(id);
        }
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
