#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "jobs/audit/checks/check.hpp"
#include "jobs/audit/checks/limits.hpp"

namespace amble::audit {

struct Setting {
    std::string name;
    std::string value;
};

/// Changes to the defaults, as the user wrote them.
struct Override {
    /// RE2, looked for anywhere in a finding's URL. Empty for every URL.
    std::string url_pattern;
    /// A check's id, or a prefix and "*", with "off", "on", "notice", "warning" or "error".
    std::vector<Setting> checks;
    /// A threshold's name, or the id of a check that has only one, with its value.
    std::vector<Setting> thresholds;
};

struct Config {
    /// Applied in order, so the last to match a URL wins.
    std::vector<Override> overrides;
    /// Replaces the phrases that `link-text-generic` looks for.
    std::optional<std::vector<std::string>> generic_link_texts;
    /// Each is `name=CSS`, `name=CSS@attribute` or `name=re:PATTERN`.
    std::vector<std::string> extractions;
    /// Checks of the user's own, each in the form of an extraction.
    std::vector<std::string> required;
    std::vector<std::string> forbidden;
    /// Directives count if they address every robot, Googlebot, or this name.
    std::string token = "Amble";
};

/// The check settings in effect for one URL.
struct EffectiveSettings {
    struct State {
        bool enabled = true;
        /// What the user chose, if anything.
        std::optional<Severity> severity;
    };

    /// By `CheckId`.
    std::vector<State> checks;
    /// By `Limit`.
    std::vector<std::uint64_t> limits;

    std::uint64_t operator[](Limit limit) const { return limits[static_cast<std::size_t>(limit)]; }
};

class Extractor;
struct CustomCheck;

/// A validated `Config`. It is immutable, so threads may share it.
class Settings {
public:
    static constexpr std::size_t most_tunings = 64;

    /// The defaults.
    Settings();
    static Result<Settings> compile(const Config& config);

    /// A bit for each tuning that applies to `url`.
    std::uint64_t matching(std::string_view url) const;
    EffectiveSettings effective(std::uint64_t matching) const;

    /// Of any check, also one that is made at run time.
    EffectiveSettings::State state_of(std::string_view id, std::uint64_t matching) const;

    /// `text` is in lower case.
    bool is_generic_link_text(std::string_view text) const;
    /// In the order of `PageFacts::extracted`.
    std::vector<std::string> extraction_names() const;
    const std::vector<Extractor>& extractors() const;
    const std::vector<CustomCheck>& custom_checks() const;
    const std::string& token() const;

private:
    struct Contents;

    explicit Settings(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

    std::shared_ptr<const Contents> contents_;
};

}  // namespace amble::audit
