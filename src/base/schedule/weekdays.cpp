#include "base/schedule/weekdays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/schedule/scan.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

constexpr std::array<std::string_view, 7> day_names = {
    "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
constexpr std::size_t short_day_name = 3;

/// In lower case, and without the "s" of "Mondays".
std::string take_day_word(std::string_view& text) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_alpha));
    text.remove_prefix(word.size());
    return lowercase(word.substr(0, word.find_last_not_of("sS") + 1));
}

std::optional<std::size_t> day_named(std::string_view word) {
    for (std::size_t day = 0; day < day_names.size(); ++day) {
        if (word.size() >= short_day_name && starts_with_ignoring_case(day_names.at(day), word)) {
            return day;
        }
    }
    return std::nullopt;
}

std::optional<Weekdays> take_days_from(std::size_t first, std::string_view& text) {
    std::optional last = first;
    if (std::string_view rest = trim(text); scan::take_word(rest, "-")) {
        text = trim(rest);
        last = day_named(take_day_word(text));
    }
    if (!last) {
        return std::nullopt;
    }
    Weekdays chosen;
    for (std::size_t day = first; !chosen[*last]; day = (day + 1) % chosen.size()) {
        chosen.set(day);
    }
    return chosen;
}

/// Each run of three days or more is named by its ends.
std::vector<std::string> name_day_runs(Weekdays chosen, std::size_t letters, std::string_view to) {
    const auto name = [letters](std::size_t day) { return day_names.at(day).substr(0, letters); };
    std::vector<std::string> runs;
    for (std::size_t first = 0; first < chosen.size(); ++first) {
        std::size_t end = first;
        while (end < chosen.size() && chosen[end]) {
            ++end;
        }
        if (end - first >= 3) {
            runs.push_back(fmt::format("{}{}{}", name(first), to, name(end - 1)));
            first = end;
        } else if (chosen[first]) {
            runs.emplace_back(name(first));
        }
    }
    return runs;
}

}  // namespace

std::optional<Weekdays> take_weekdays(std::string_view& text) {
    std::string_view rest = text;
    const std::string word = take_day_word(rest);
    std::optional<Weekdays> chosen;
    if (word == "weekday") {
        chosen = Weekdays(0b001'1111);
    } else if (word == "weekend") {
        chosen = Weekdays(0b110'0000);
    } else if (word == "daily") {
        chosen = Weekdays().set();
    } else if (const auto first = day_named(word)) {
        chosen = take_days_from(*first, rest);
    }
    text = chosen ? rest : text;
    return chosen;
}

std::string format_weekdays(Weekdays chosen) {
    return fmt::to_string(fmt::join(name_day_runs(chosen, short_day_name, "-"), ","));
}

std::string describe_weekdays(Weekdays chosen) {
    if (chosen.all()) {
        return "every day";
    }
    const std::vector<std::string> runs = name_day_runs(chosen, std::string_view::npos, " to ");
    if (runs.size() < 2) {
        return fmt::to_string(fmt::join(runs, ""));
    }
    return fmt::format("{} and {}", fmt::join(runs.begin(), runs.end() - 1, ", "), runs.back());
}

}  // namespace amble
