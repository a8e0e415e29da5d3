#include "jobs/crawl/owner_preferences.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/robots/pattern.hpp"

namespace amble::crawl {
namespace {

constexpr Bytes largest_tdm_file = kilobytes(500);
constexpr int most_tdm_redirects = 5;

std::string describe_purpose(std::optional<robots::Purpose> use) {
    return fmt::format("--purpose {}", use ? name_of(*use) : "none");
}

}  // namespace

/// Reads an origin's /.well-known/tdmrep.json. Where there is none, nothing is reserved.
class OwnerPreferences::TdmTask final : public Task {
public:
    TdmTask(OwnerPreferences& owners, Url url, std::string origin, int redirects,
            std::function<void()> then)
        : Task({.url = std::move(url),
                .purpose = "tdmrep",
                .accept = "application/json,*/*;q=0.1",
                .max_body = largest_tdm_file,
                .max_decoded = largest_tdm_file,
                .owner = owners.engine_.sites().id_of(Url::parse(origin).value().host())}),
          owners_(owners),
          origin_(std::move(origin)),
          redirects_(redirects),
          then_(std::move(then)) {}

    void examine(const Reply& reply) override {
        rules_.clear();
        const auto file =
            nlohmann::json::parse(reply.is_success() ? reply.content() : "", nullptr, false);
        if (!file.is_array()) {
            return;
        }
        for (const nlohmann::json& rule : file) {
            const auto location = rule.find("location");
            const auto reservation = rule.find("tdm-reservation");
            if (location != rule.end() && location->is_string() && reservation != rule.end()) {
                rules_.push_back(
                    {robots::canonical_pattern(location->get<std::string>()),
                     *reservation == 1 || *reservation == "1" || *reservation == true});
            }
        }
    }

    void answered(Reply& reply) override {
        if (reply.redirect && redirects_ < most_tdm_redirects) {
            owners_.engine_.submit(std::make_unique<TdmTask>(owners_, *reply.redirect, origin_,
                                                             redirects_ + 1, then_));
        } else if (!reply.will_retry) {
            conclude();
        }
    }

    void refused(const Refusal& refusal) override {
        refusal.kind == Refusal::Kind::handed_over ? then_() : conclude();
    }

private:
    void conclude() {
        owners_.tdm_rules_[origin_] = std::move(rules_);
        then_();
    }

    OwnerPreferences& owners_;
    std::string origin_;
    int redirects_;
    std::function<void()> then_;
    std::vector<TdmRule> rules_;
};

OwnerPreferences::OwnerPreferences(Engine& engine, const CrawlSettings& settings)
    : engine_(engine) {
    Workspace& workspace = engine.workspace();
    const auto earlier = workspace.fact<std::optional<robots::Purpose>>("purpose");
    purpose_ = settings.is_purpose_given ? settings.purpose : earlier;
    if (purpose_ == earlier) {
        return;
    }
    workspace.set_fact("purpose", purpose_);
    if (workspace.database().value<bool>("SELECT EXISTS (SELECT 1 FROM pages)")) {
        engine.log().warn(fmt::format(
            "the pages of earlier runs were kept under {}, and stay in the archives; for a corpus "
            "that follows {} throughout, crawl into a new --dir",
            describe_purpose(earlier), describe_purpose(purpose_)));
    }
}

void OwnerPreferences::consult(const Url& url, std::function<void()> then) {
    engine_.read_robots(url, [this, url, then = std::move(then)](const RobotsReading& reading) {
        // That file bears on no other purpose, and it costs the site a request.
        if (reading.failure || purpose_ != robots::Purpose::ai_train ||
            withhold(preferences_for(url)) || tdm_rules_.contains(url.origin())) {
            then();
            return;
        }
        engine_.submit(std::make_unique<TdmTask>(
            *this, url.resolve("/.well-known/tdmrep.json").value(), url.origin(), 0, then));
    });
}

robots::UsagePreferences OwnerPreferences::preferences_for(const Url& url) const {
    const robots::Rules* rules = engine_.rules_for(url);
    robots::UsagePreferences preferences =
        rules ? rules->preferences_for(url) : robots::UsagePreferences{};
    const auto file = tdm_rules_.empty() ? tdm_rules_.end() : tdm_rules_.find(url.origin());
    if (file == tdm_rules_.end() || file->second.empty()) {
        return preferences;
    }
    const robots::Target target(url);
    const auto first = std::ranges::find_if(
        file->second, [&](const TdmRule& rule) { return target.matches(rule.pattern); });
    if (first != file->second.end() && first->is_reserved) {
        preferences.add(robots::UsagePreference::tdm_reserved);
    }
    return preferences;
}

}  // namespace amble::crawl
