#include "jobs/audit/checks/config.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "jobs/audit/checks/extractor.hpp"

namespace amble::audit {
namespace {

constexpr std::string_view generic_phrases =
    "click,click here,click this,here,this,this link,this page,link,more,read more,learn more,"
    "see more,more info,more information,find out more,right here,continue reading,"
    "hier,hier klicken,mehr,weiterlesen,ici,cliquez ici,en savoir plus,lire la suite,aquí,"
    "haz clic aquí,leer más,clicca qui,leggi di più,clique aqui,saiba mais,klik hier,lees meer";

struct CheckChange {
    /// An id, or a prefix and "*".
    std::string name;
    /// The built-in checks that it changes.
    std::vector<CheckId> checks;
    bool enabled = true;
    std::optional<Severity> severity;

    bool names(std::string_view id) const {
        return name.ends_with('*') ? starts_with_ignoring_case(id, name.substr(0, name.size() - 1))
                                   : equals_ignoring_case(id, name);
    }
    void apply(EffectiveSettings::State& state) const {
        state = {enabled, severity ? severity : state.severity};
    }
};

struct LimitChange {
    std::size_t limit = 0;
    std::uint64_t value = 0;
};

struct CompiledTuning {
    /// Null for every URL.
    std::shared_ptr<const RE2> pattern;
    std::vector<CheckChange> checks;
    std::vector<LimitChange> limits;
};

Result<> add_check_changes(const Setting& setting, std::vector<CheckChange>& changes) {
    CheckChange change{.name = setting.name, .enabled = setting.value != "off"};
    if (setting.value != "off" && setting.value != "on") {
        const Result<Severity> severity = parse_severity(setting.value);
        if (!severity) {
            return bad_input(fmt::format("check {} cannot be {}", in_quotes(setting.name),
                                         in_quotes(setting.value)),
                             "use off, on, notice, warning or error");
        }
        change.severity = *severity;
    }
    const Result<std::vector<CheckId>> named = find_checks(setting.name);
    if (!named) {
        return std::unexpected(named.error());
    }
    // A maker runs while any of the checks that it makes is on.
    if (const std::optional<CheckId> maker = maker_of(setting.name)) {
        if (equals_ignoring_case(setting.name, check(*maker).id)) {
            change.name = setting.name.substr(0, setting.name.find('-')) + "-*";
        }
        if (change.enabled || change.names(check(*maker).id)) {
            change.checks = *named;
        }
    } else {
        change.checks = *named;
    }
    changes.push_back(std::move(change));
    return {};
}

Result<LimitChange> limit_change(const Setting& setting) {
    std::vector<std::string_view> names;
    std::size_t found = 0;
    for (std::size_t i = 0; i < all_limits().size(); ++i) {
        if (all_limits()[i].name == setting.name || all_limits()[i].check == setting.name) {
            names.push_back(all_limits()[i].name);
            found = i;
        }
    }
    if (names.empty()) {
        return bad_input(fmt::format("there is no threshold {}", in_quotes(setting.name)),
                         "`amble checks CHECK` shows a check's thresholds");
    }
    if (names.size() > 1) {
        return bad_input(fmt::format("{} has several thresholds", setting.name),
                         fmt::format("name {}", fmt::join(names, " or ")));
    }
    const Result<std::uint64_t> value = all_limits()[found].parse(setting.value);
    if (!value) {
        return std::unexpected(value.error().at(setting.name));
    }
    return LimitChange{found, *value};
}

Result<CompiledTuning> compile_tuning(const Override& tuning) {
    CompiledTuning compiled;
    if (!tuning.url_pattern.empty()) {
        auto pattern = compile_pattern(tuning.url_pattern);
        if (!pattern) {
            return std::unexpected(pattern.error());
        }
        compiled.pattern = std::move(*pattern);
    }
    for (const Setting& setting : tuning.checks) {
        if (const Result<> added = add_check_changes(setting, compiled.checks); !added) {
            return std::unexpected(added.error());
        }
    }
    for (const Setting& setting : tuning.thresholds) {
        const Result<LimitChange> change = limit_change(setting);
        if (!change) {
            return std::unexpected(change.error());
        }
        compiled.limits.push_back(*change);
    }
    return compiled;
}

Result<std::vector<Extractor>> compile_extractors(const std::vector<std::string>& texts) {
    std::vector<Extractor> extractors;
    StringSet names;
    for (const std::string& text : texts) {
        Result<Extractor> extractor = Extractor::parse(text);
        if (!extractor) {
            return std::unexpected(extractor.error());
        }
        if (!names.insert(extractor->name()).second) {
            return bad_input(
                fmt::format("two extractions are named {}", in_quotes(extractor->name())),
                "give each its own name");
        }
        extractors.push_back(std::move(*extractor));
    }
    return extractors;
}

Result<std::vector<CustomCheck>> compile_custom_checks(const Config& config) {
    std::vector<CustomCheck> checks;
    StringSet names;
    for (const auto* list : {&config.required, &config.forbidden}) {
        for (const std::string& text : *list) {
            Result<Extractor> extractor = Extractor::parse(text, "check");
            if (!extractor) {
                return std::unexpected(extractor.error());
            }
            if (!names.insert(lowercase(extractor->name())).second) {
                return bad_input(fmt::format("there is already a check named {}",
                                             in_quotes("custom-" + extractor->name())),
                                 "give each --require and --forbid its own name");
            }
            checks.push_back({std::move(*extractor), list == &config.forbidden});
        }
    }
    return checks;
}

StringSet generic_texts_of(const Config& config) {
    StringSet texts;
    if (config.generic_link_texts) {
        for (const std::string& text : *config.generic_link_texts) {
            texts.insert(lowercase(collapse_spaces(text)));
        }
    } else {
        for (const std::string_view text : split(generic_phrases, ",")) {
            texts.emplace(text);
        }
    }
    return texts;
}

void apply(const CompiledTuning& tuning, EffectiveSettings& effective) {
    for (const CheckChange& change : tuning.checks) {
        for (const CheckId id : change.checks) {
            change.apply(effective.checks[id.value]);
        }
    }
    for (const LimitChange& change : tuning.limits) {
        effective.limits[change.limit] = change.value;
    }
}

}  // namespace

struct Settings::Contents {
    std::vector<CompiledTuning> overrides;
    StringSet generic_link_texts;
    std::vector<Extractor> extractors;
    std::vector<CustomCheck> custom_checks;
    std::string token;
};

Settings::Settings() : Settings(or_throw(compile({}))) {}

Result<Settings> Settings::compile(const Config& config) {
    if (config.overrides.size() > most_tunings) {
        return bad_input(fmt::format("checks are tuned for over {} URL patterns", most_tunings),
                         "join patterns with |");
    }
    auto contents = std::make_shared<Contents>();
    for (const Override& tuning : config.overrides) {
        Result<CompiledTuning> compiled = compile_tuning(tuning);
        if (!compiled) {
            return std::unexpected(compiled.error());
        }
        contents->overrides.push_back(std::move(*compiled));
    }
    Result<std::vector<Extractor>> extractors = compile_extractors(config.extractions);
    if (!extractors) {
        return std::unexpected(extractors.error());
    }
    contents->extractors = std::move(*extractors);
    Result<std::vector<CustomCheck>> custom_checks = compile_custom_checks(config);
    if (!custom_checks) {
        return std::unexpected(custom_checks.error());
    }
    contents->custom_checks = std::move(*custom_checks);
    contents->generic_link_texts = generic_texts_of(config);
    contents->token = lowercase(config.token);
    return Settings(std::move(contents));
}

std::uint64_t Settings::matching(std::string_view url) const {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < contents_->overrides.size(); ++i) {
        const auto& pattern = contents_->overrides[i].pattern;
        if (!pattern || RE2::PartialMatch({url.data(), url.size()}, *pattern)) {
            bits |= std::uint64_t{1} << i;
        }
    }
    return bits;
}

EffectiveSettings Settings::effective(std::uint64_t matching) const {
    EffectiveSettings result;
    result.checks.resize(all_checks().size());
    for (const LimitInfo& limit : all_limits()) {
        result.limits.push_back(limit.value);
    }
    for (std::size_t i = 0; i < contents_->overrides.size(); ++i) {
        if (((matching >> i) & 1U) != 0) {
            apply(contents_->overrides[i], result);
        }
    }
    return result;
}

EffectiveSettings::State Settings::state_of(std::string_view id, std::uint64_t matching) const {
    EffectiveSettings::State state;
    for (std::size_t i = 0; i < contents_->overrides.size(); ++i) {
        for (const CheckChange& change : contents_->overrides[i].checks) {
            if (((matching >> i) & 1U) != 0 && change.names(id)) {
                change.apply(state);
            }
        }
    }
    return state;
}

const std::vector<CustomCheck>& Settings::custom_checks() const {
    return contents_->custom_checks;
}

bool Settings::is_generic_link_text(std::string_view text) const {
    return contents_->generic_link_texts.contains(text);
}

std::vector<std::string> Settings::extraction_names() const {
    std::vector<std::string> names;
    std::ranges::transform(extractors(), std::back_inserter(names), &Extractor::name);
    return names;
}

const std::vector<Extractor>& Settings::extractors() const {
    return contents_->extractors;
}

const std::string& Settings::token() const {
    return contents_->token;
}

}  // namespace amble::audit
