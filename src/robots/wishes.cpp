#include "robots/wishes.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.hpp"

namespace amble::robots {
namespace {

constexpr auto wish_names = std::to_array<std::pair<Wish, std::string_view>>({
    {Wish::noindex, "noindex"},
    {Wish::noarchive, "noarchive"},
    {Wish::noai, "noai"},
    {Wish::noimageai, "noimageai"},
    {Wish::tdm_reserved, "tdm-reservation"},
    {Wish::search_no, "search=no"},
    {Wish::search_yes, "search=yes"},
    {Wish::ai_input_no, "ai-input=no"},
    {Wish::ai_input_yes, "ai-input=yes"},
    {Wish::ai_train_no, "ai-train=no"},
    {Wish::ai_train_yes, "ai-train=yes"},
});

struct Use {
    /// Content-Signal's name for it, and those of the drafts of Content-Usage.
    std::array<std::string_view, 3> labels;
    Wish yes;
    Wish no;
};

constexpr auto uses = std::to_array<Use>({
    {{"search"}, Wish::search_yes, Wish::search_no},
    {{"ai-input", "ai-use", "ai-output"}, Wish::ai_input_yes, Wish::ai_input_no},
    {{"ai-train", "train-ai", "train-genai"}, Wish::ai_train_yes, Wish::ai_train_no},
});

/// These answer for each use that has no answer of its own.
constexpr std::array<std::string_view, 3> every_use{"bots", "all", "tdm"};

/// Of several answers, "no" holds.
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

bool Wishes::withhold_from(Purpose purpose) const {
    switch (purpose) {
        case Purpose::archive:
            return has(Wish::noarchive);
        case Purpose::search:
            return has(Wish::noindex) || has(Wish::search_no);
        default:
            return has(Wish::noai) || has(Wish::tdm_reserved) || has(Wish::ai_train_no);
    }
}

std::vector<std::string_view> Wishes::names() const {
    std::vector<std::string_view> held;
    for (const auto& [wish, name] : wish_names) {
        if (has(wish)) {
            held.push_back(name);
        }
    }
    return held;
}

Wishes parse_usage(std::string_view value) {
    std::string plain = lowercase(value);
    std::erase(plain, '"');
    const std::vector<std::string_view> items = split(plain, ",;");
    const std::optional<bool> general = answer_to(every_use, items);
    Wishes wishes;
    for (const Use& use : uses) {
        const std::optional<bool> own = answer_to(use.labels, items);
        if (const std::optional<bool> answer = own.has_value() ? own : general) {
            wishes.add(*answer ? use.yes : use.no);
        }
    }
    return wishes;
}

}  // namespace amble::robots
