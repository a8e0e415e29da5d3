#include "formats/robots/usage_preferences.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.hpp"

namespace amble::robots {
namespace {

constexpr auto preference_names = std::to_array<std::pair<UsagePreference, std::string_view>>({
    {UsagePreference::noindex, "noindex"},
    {UsagePreference::noarchive, "noarchive"},
    {UsagePreference::noai, "noai"},
    {UsagePreference::noimageai, "noimageai"},
    {UsagePreference::tdm_reserved, "tdm-reservation"},
    {UsagePreference::search_no, "search=no"},
    {UsagePreference::search_yes, "search=yes"},
    {UsagePreference::ai_input_no, "ai-input=no"},
    {UsagePreference::ai_input_yes, "ai-input=yes"},
    {UsagePreference::ai_train_no, "ai-train=no"},
    {UsagePreference::ai_train_yes, "ai-train=yes"},
});

struct Use {
    /// Content-Signal's name for it, and those of the drafts of Content-Usage.
    std::array<std::string_view, 3> labels;
    UsagePreference yes;
    UsagePreference no;
};

constexpr auto uses = std::to_array<Use>({
    {{"search"}, UsagePreference::search_yes, UsagePreference::search_no},
    {{"ai-input", "ai-use", "ai-output"},
     UsagePreference::ai_input_yes,
     UsagePreference::ai_input_no},
    {{"ai-train", "train-ai", "train-genai"},
     UsagePreference::ai_train_yes,
     UsagePreference::ai_train_no},
});

/// Catch-all labels. They apply to each use that is not named itself.
constexpr std::array<std::string_view, 3> every_use{"bots", "all", "tdm"};

/// If the items disagree, "no" wins.
std::optional<bool> answer_to(const std::array<std::string_view, 3>& labels,
                              const std::vector<std::string_view>& items) {
    std::optional<bool> is_allowed;
    for (const std::string_view item : items) {
        const auto [label, rest] = split_once(item, '=');
        const std::string_view answer = trim(rest);
        if (trim(label).empty() || std::ranges::find(labels, trim(label)) == labels.end()) {
            continue;
        }
        if (answer == "n" || answer == "no") {
            return false;
        }
        if (answer == "y" || answer == "yes") {
            is_allowed = true;
        }
    }
    return is_allowed;
}

}  // namespace

bool UsagePreferences::withhold_from(Purpose purpose) const {
    switch (purpose) {
        case Purpose::archive:
            return has(UsagePreference::noarchive);
        case Purpose::search:
            return has(UsagePreference::noindex) || has(UsagePreference::search_no);
        default:
            return has(UsagePreference::noai) || has(UsagePreference::tdm_reserved) ||
                   has(UsagePreference::ai_train_no);
    }
}

std::vector<std::string_view> UsagePreferences::names() const {
    std::vector<std::string_view> held;
    for (const auto& [preference, name] : preference_names) {
        if (has(preference)) {
            held.push_back(name);
        }
    }
    return held;
}

UsagePreferences parse_usage(std::string_view value) {
    std::string plain = lowercase(value);
    std::erase(plain, '"');
    const std::vector<std::string_view> items = split(plain, ",;");
    const std::optional<bool> general = answer_to(every_use, items);
    UsagePreferences preferences;
    for (const Use& use : uses) {
        const std::optional<bool> own = answer_to(use.labels, items);
        if (const std::optional<bool> answer = own.has_value() ? own : general) {
            preferences.add(*answer ? use.yes : use.no);
        }
    }
    return preferences;
}

}  // namespace amble::robots
