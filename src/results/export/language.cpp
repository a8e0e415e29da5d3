#include "results/export/language.hpp"

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cstdio>  // CLD2's header uses FILE without including this.

#include "base/text.hpp"
#include "base/utf8.hpp"

// clang-format off
#include <cld2/public/compact_lang_det.h>
// clang-format on

namespace amble {
namespace {

/// CLD2 refuses text with a control character or a noncharacter in it.
void append_acceptable(std::string& sample, std::string_view text) {
    while (!text.empty()) {
        if (static_cast<unsigned char>(text.front()) < 0x80) {
            sample += is_control(text.front()) ? ' ' : text.front();
            text.remove_prefix(1);
            continue;
        }
        const char32_t c = take_code_point(text);
        const bool is_refused = c < 0xa0 || (c >= 0xfdd0 && c <= 0xfdef) || (c & 0xfffe) == 0xfffe;
        append_utf8(sample, is_refused ? U' ' : c);
    }
}

/// Even pieces from all over a long text. More of it hardly ever changes the answer.
std::string sample_of(std::string_view text) {
    constexpr std::size_t pieces = 8;
    constexpr std::size_t piece_size = 400;
    std::string sample;
    if (text.size() <= pieces * piece_size) {
        append_acceptable(sample, text);
    } else {
        for (std::size_t i = 0; i < pieces; ++i) {
            append_acceptable(sample += ' ', text.substr(i * (text.size() / pieces), piece_size));
        }
    }
    // CLD2 reads a character past the end.
    return sample + "    ";
}

std::string detected_language(std::string_view text) {
    const std::string sample = sample_of(text);
    std::array<CLD2::Language, 3> languages{};
    std::array<int, 3> shares{};
    int letters = 0;
    bool is_reliable = false;
    const CLD2::Language language =
        CLD2::ExtDetectLanguageSummary(sample.data(), static_cast<int>(sample.size()), true,
                                       languages.data(), shares.data(), &letters, &is_reliable);
    return is_reliable ? language_code(CLD2::LanguageCode(language)) : "";
}

}  // namespace

std::string language_of(std::string_view text, std::string_view declared) {
    const std::string detected = detected_language(text);
    return detected.empty() ? language_code(declared) : detected;
}

std::string language_code(std::string_view tag) {
    // Withdrawn codes, a variant, and the ways of saying "none".
    constexpr auto respellings = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"iw", "he"},
        {"in", "id"},
        {"ji", "yi"},
        {"jw", "jv"},
        {"nb", "no"},
        {"un", ""},
        {"und", ""},
        {"xx", ""},
        {"xxx", ""},
        {"zxx", ""},
        {"mul", ""},
    });
    std::string code = lowercase(trim(tag.substr(0, tag.find_first_of("-_,;"))));
    if (code.size() < 2 || code.size() > 3 || !std::ranges::all_of(code, is_alpha)) {
        return {};
    }
    for (const auto& [written, meant] : respellings) {
        if (code == written) {
            return std::string(meant);
        }
    }
    return code;
}

std::string language_name(const std::string& code) {
    icu::UnicodeString name;
    icu::Locale(code.c_str()).getDisplayLanguage(icu::Locale::getEnglish(), name);
    std::string utf8;
    return name.toUTF8String(utf8);
}

}  // namespace amble
