#include "traps/url_signs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "base/hash.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "traps/query.hpp"

namespace amble::traps {
namespace {

constexpr std::size_t most_folders_in_a_shape = 3;
/// Keeps the work on one URL small. No honest path is so deep.
constexpr std::size_t most_segments = 64;

constexpr std::string_view paging_names =
    " page pg paged pagenum page_num pageno seite start offset from limitstart skip ";
constexpr std::string_view language_names = " lang language locale hl l ";

bool has_digit(std::string_view text) {
    return std::ranges::any_of(text, is_digit);
}

/// The runs of digits in `text`.
std::vector<std::string_view> numbers_in(std::string_view text) {
    std::vector<std::string_view> numbers;
    for (std::size_t at = 0;
         (at = text.find_first_of("0123456789", at)) != std::string_view::npos;) {
        numbers.push_back(text.substr(at, text.find_first_not_of("0123456789", at) - at));
        at += numbers.back().size();
    }
    return numbers;
}

std::optional<std::chrono::year_month> month_of(std::string_view year, std::string_view month) {
    if (year.size() != 4 || month.size() > 2) {
        return std::nullopt;
    }
    const auto found = std::chrono::year(static_cast<int>(*parse_unsigned(year))) /
                       std::chrono::month(static_cast<unsigned>(*parse_unsigned(month)));
    return found.ok() ? std::optional(found) : std::nullopt;
}

/// Where the URL's words speak of dates, any year and month count. Elsewhere two numbers may be
/// anything, so they must be written as only dates are: "2031-11", "2031/05".
std::optional<std::chrono::year_month> month_in(std::string_view target, bool speaks_of_dates) {
    const std::vector<std::string_view> numbers = numbers_in(target);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::string_view number = numbers[i];
        const std::string_view next = i + 1 < numbers.size() ? numbers[i + 1] : "";
        std::optional<std::chrono::year_month> month;
        if (next.size() == 2 && next.begin() == number.end() + 1 &&
            (*number.end() == '-' || next.starts_with('0'))) {
            month = month_of(number, next);
        } else if (speaks_of_dates && (number.size() == 6 || number.size() == 8)) {
            month = month_of(number.substr(0, 4), number.substr(4, 2));
        } else if (speaks_of_dates && numbers.size() > 1) {
            month = month_of(number, next.empty() ? numbers[i - 1] : next);
        }
        if (month) {
            return month;
        }
    }
    return std::nullopt;
}

/// What a path's parameters choose among: its pages, and each language's, are a world apart.
struct Choices {
    std::string place;
    /// A list such as "size=s,m" gives one for each item.
    std::vector<Parameter> parameters;
};

Choices choices_in(const Url& url) {
    Choices choices{fmt::format("{}{}", url.authority(), url.path())};
    for (const Parameter& parameter : parameters_of(url)) {
        if (is_listed(parameter.name, language_names)) {
            choices.place.append(" ").append(parameter.value);
        } else if (!is_listed(parameter.name, paging_names)) {
            for (const std::string_view item : split(parameter.value, ",|")) {
                choices.parameters.push_back({parameter.name, item});
            }
        }
    }
    return choices;
}

/// The names and values that were hashed apart are mixed with a prime, as FNV does.
std::uint64_t joined(std::uint64_t hash, std::string_view more) {
    return (hash * 0x100000001b3) ^ hash64(more);
}

}  // namespace

std::string shape_of(const Url& url) {
    std::string shape = "/";
    std::string_view rest = url.path().substr(1);
    for (std::size_t folders = 0; !rest.empty(); ++folders) {
        const auto [segment, after] = split_once(rest, '/');
        const bool is_last = after.empty();
        if (has_digit(segment) && folders < most_folders_in_a_shape) {
            shape += '#';
        } else if (folders == most_folders_in_a_shape || (is_last && !url.query())) {
            shape += '*';
            break;
        } else {
            shape += segment;
        }
        shape += is_last ? "" : "/";
        rest = after;
    }
    return url.query() ? shape + '?' : shape;
}

std::optional<std::string_view> repeated_segment(const Url& url) {
    if (std::ranges::count(url.path(), '/') < 3) {
        return std::nullopt;
    }
    const std::vector<std::string_view> segments = split(url.path(), "/");
    if (segments.size() > most_segments) {
        return segments.back();
    }
    for (const std::string_view segment : segments) {
        // Dates and indexes repeat short segments: /2011/11/11/, /a/a/a/.
        const bool is_word = segment.size() > 2 && std::ranges::any_of(segment, is_alpha);
        if (std::ranges::count(segments, segment) >= (is_word ? 3 : 5)) {
            return segment;
        }
    }
    return std::nullopt;
}

bool is_calendar_page(const Url& url, Time now) {
    if (std::ranges::count_if(url.target(), is_digit) < 5) {
        return false;
    }
    const std::string target = lowercase(url.target());
    const auto is_in_target = [&](std::string_view word) { return target.contains(word); };
    const bool is_named_so = std::ranges::any_of(
        std::array{"calendar", "calendrier", "kalender", "agenda", "/cal/", "/cal?"}, is_in_target);
    const bool speaks_of_dates =
        is_named_so || std::ranges::any_of(std::array{"event", "month", "year", "date", "day",
                                                      "week", "archive", "booking"},
                                           is_in_target);
    const auto month = month_in(target, speaks_of_dates);
    const std::chrono::year_month_day today(std::chrono::floor<std::chrono::days>(now));
    return month && (is_named_so || *month > today.year() / today.month());
}

bool extends_by_known_part(const Url& url, const Url& referrer,
                           const std::function<bool(std::string_view)>& is_known) {
    if (url.authority() != referrer.authority()) {
        return false;
    }
    // "/shop/red" is a folder to "/shop/red/xl".
    std::string folder(referrer.path());
    if (url.path().starts_with(folder + '/')) {
        folder += '/';
    }
    folder.resize(folder.rfind('/') + 1);
    const std::string_view part = url.target().substr(std::min(folder.size(), url.target().size()));
    const bool goes_deeper = folder.size() >= referrer.path().size() || part.contains('/');
    if (!url.path().starts_with(folder) || !goes_deeper || !std::ranges::any_of(part, is_alpha)) {
        return false;
    }
    const std::string origin = url.origin();
    for (std::size_t steps = 0; folder.size() > 1 && steps < most_folders_in_a_shape; ++steps) {
        folder.resize(folder.rfind('/', folder.size() - 2) + 1);
        if (is_known(fmt::format("{}{}{}", origin, folder, part))) {
            return true;
        }
    }
    return false;
}

void SeenParameters::add(const Url& url) {
    if (!url.query()) {
        return;
    }
    const Choices choices = choices_in(url);
    const std::uint64_t place = hash64(choices.place);
    for (const auto& [name, value] : choices.parameters) {
        const std::uint64_t named = joined(place, name);
        if (seen_.get(named) == 0) {
            seen_.set(named, 1);
            seen_.set(place, static_cast<std::uint8_t>(std::min(seen_.get(place) + 1, 255)));
        }
        seen_.set(joined(named, value), 1);
    }
}

bool SeenParameters::are_recombined_in(const Url& url) const {
    if (!url.query()) {
        return false;
    }
    const auto [where, parameters] = choices_in(url);
    const std::uint64_t place = hash64(where);
    // A path with only two names is more likely to be a grid of real pages: book and chapter.
    const bool has_many = parameters.size() > 2 ||
                          (parameters.size() == 2 &&
                           (seen_.get(place) > 2 || parameters[0].name == parameters[1].name));
    return has_many && std::ranges::all_of(parameters, [&](const Parameter& parameter) {
               return seen_.get(joined(joined(place, parameter.name), parameter.value)) != 0;
           });
}

bool is_other_page_of(const Url& url, const Url& other) {
    const Choices ours = choices_in(url);
    const Choices theirs = choices_in(other);
    const auto are_equal = [](const Parameter& a, const Parameter& b) {
        return a.name == b.name && a.value == b.value;
    };
    const auto turns_page = [](const Parameter& one) { return is_listed(one.name, paging_names); };
    return ours.place == theirs.place && std::ranges::any_of(parameters_of(url), turns_page) &&
           std::ranges::equal(ours.parameters, theirs.parameters, are_equal);
}

}  // namespace amble::traps
