#include "jobs/crawl/owner_preferences.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/robots/pattern.hpp"

namespace amble::crawl {
namespace {

constexpr Bytes largest_tdm_file = kilobytes(500);
constexpr std::size_t most_tdm_redirects = 5;

std::string describe_purpose(std::optional<robots::Purpose> use) {
    return fmt::format("--purpose {}", use ? name_of(*use) : "none");
}

}  // namespace

/// Reads an origin's /.well-known/tdmrep.json. Where there is none, nothing is reserved.
class OwnerPreferences::TdmTask final : public Task {
public:
    TdmTask(OwnerPreferences& owners, const Url& url, std::function<void()> then)
        : Task({.url = url,
                .purpose = "tdmrep",
                .accept = "application/json,*/*;q=0.1",
                .max_body = largest_tdm_file,
                .max_decoded = largest_tdm_file,
                .owner = owners.sites_.id_of(url.host()),
                .follows_redirects = true,
                .redirect_limit = most_tdm_redirects}),
          preferences_(owners),
          origin_(url.origin()),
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
        if (!reply.will_retry && !reply.will_follow) {
            conclude();
        }
    }

    void refused(const Refusal& refusal) override {
        refusal.kind == Refusal::Kind::handed_over ? then_() : conclude();
    }

private:
    void conclude() {
        preferences_.tdm_rules_[origin_] = std::move(rules_);
        then_();
    }

    OwnerPreferences& preferences_;
    std::string origin_;
    std::function<void()> then_;
    std::vector<TdmRule> rules_;
};

OwnerPreferences::OwnerPreferences(RunContext& run, Scheduler& scheduler,
                                   const CrawlSettings& settings)
    : sites_(run.sites()), scheduler_(scheduler) {
    Workspace& workspace = run.workspace();
    const auto earlier = workspace.fact<std::optional<robots::Purpose>>("purpose");
    purpose_ = settings.is_purpose_given ? settings.purpose : earlier;
    if (purpose_ == earlier) {
        return;
    }
    workspace.set_fact("purpose", purpose_);
    if (has_pages(workspace.database())) {
        run.log().warn(fmt::format(
            "the pages of earlier runs were kept under {}, and stay in the archives; for a corpus "
            "that follows {} throughout, crawl into a new --dir",
            describe_purpose(earlier), describe_purpose(purpose_)));
    }
}

void OwnerPreferences::consult(const Url& url, std::function<void()> then) {
    scheduler_.read_robots(url, [this, url, then = std::move(then)](const RobotsReading& reading) {
        // That file bears on no other purpose, and it costs the site a request.
        if (reading.failure || purpose_ != robots::Purpose::ai_train ||
            withhold(preferences_for(url)) || tdm_rules_.contains(url.origin())) {
            then();
            return;
        }
        scheduler_.submit(std::make_unique<TdmTask>(
            *this, url.resolve("/.well-known/tdmrep.json").value(), then));
    });
}

robots::UsagePreferences OwnerPreferences::preferences_for(const Url& url) const {
    const robots::Rules* rules = scheduler_.rules_for(url);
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
