#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace amble::robots {

/// An owner's stated preference on how a page may be used. Workspaces store these numbers.
enum class UsagePreference : std::uint32_t {
    noindex = 1 << 0,
    noarchive = 1 << 1,
    noai = 1 << 2,
    noimageai = 1 << 3,
    /// TDMRep: the rights to text and data mining are reserved.
    tdm_reserved = 1 << 4,
    // From Content-Signal and Content-Usage.
    search_no = 1 << 5,
    ai_input_no = 1 << 6,
    ai_train_no = 1 << 7,
    search_yes = 1 << 8,
    ai_input_yes = 1 << 9,
    ai_train_yes = 1 << 10,
};

/// What a crawl's pages are for.
enum class Purpose { archive, search, ai_train };

/// A set of preferences. They accumulate, so a "yes" in one source cancels no "no" in another.
struct UsagePreferences {
    std::uint32_t value = 0;

    bool has(UsagePreference preference) const {
        return (value & std::to_underlying(preference)) != 0;
    }
    void add(UsagePreference preference) { value |= std::to_underlying(preference); }
    void add(UsagePreferences more) { value |= more.value; }

    /// Whether the owner withholds the page from this use.
    bool withhold_from(Purpose purpose) const;
    /// As owners write them: "noindex", "tdm-reservation", "ai-train=no".
    std::vector<std::string_view> names() const;

    bool operator==(const UsagePreferences&) const = default;
};

/// Reads the value of a Content-Signal or Content-Usage, such as "search=yes, train-ai=n".
UsagePreferences parse_usage(std::string_view value);

}  // namespace amble::robots
