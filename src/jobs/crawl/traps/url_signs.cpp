#include "jobs/crawl/traps/url_signs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/url/query.hpp"

namespace amble::traps {
namespace {

/// Bounds the work per URL. No real path is this deep.
constexpr std::size_t most_segments = 64;
constexpr std::size_t short_segments_of_a_nest = 5;

constexpr std::string_view paging_names =
    " page pg paged pagenum page_num pageno seite start offset ofs from limitstart skip ";
constexpr std::string_view language_names = " lang language locale hl l ";

/// A URL's parameters, without those for paging and language. `place` is its path plus language.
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

/// Combines two hashes by multiplying with a prime, as FNV does.
std::uint64_t joined(std::uint64_t hash, std::string_view more) {
    return (hash * 0x100000001b3) ^ hash64(more);
}

}  // namespace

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

bool nests_short_segments(const Url& url, const Url& referrer) {
    if (url.path().size() <= referrer.path().size() || !url.path().starts_with(referrer.path()) ||
        std::ranges::count(url.path(), '/') < std::ptrdiff_t{short_segments_of_a_nest}) {
        return false;
    }
    std::vector<std::string_view> run = split(url.path(), "/");
    const auto is_long = [](std::string_view segment) { return segment.size() > 2; };
    run.erase(run.begin(), std::find_if(run.rbegin(), run.rend(), is_long).base());
    std::ranges::sort(run);
    return run.size() >= short_segments_of_a_nest && std::ranges::adjacent_find(run) != run.end();
}

bool extends_by_known_part(const Url& url, const Url& referrer,
                           const std::function<bool(std::string_view)>& is_known) {
    if (url.authority() != referrer.authority()) {
        return false;
    }
    // "/shop/red" counts as a folder if the URL is "/shop/red/xl".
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

bool combines_known_parts(const Url& url, const Url& referrer,
                          const std::function<bool(std::string_view)>& is_known) {
    const std::string_view path = url.path();
    if (url.authority() != referrer.authority()) {
        return false;
    }
    std::size_t end = 0;
    for (std::size_t folders = 0; folders < most_folders_in_a_shape; ++folders) {
        end = path.find('/', end + 1);
        if (end == std::string_view::npos || !referrer.path().starts_with(path.substr(0, end))) {
            return false;
        }
        const std::vector<std::string_view> parts = split(path.substr(end), "/+,");
        const auto stands_alone = [&](std::string_view part) {
            return std::ranges::any_of(part, is_alpha) &&
                   is_known(fmt::format("{}{}/{}{}", url.origin(), path.substr(0, end), part,
                                        path.ends_with('/') ? "/" : ""));
        };
        if (parts.size() > 1 && std::all_of(parts.rbegin(), parts.rend(), stands_alone)) {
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
    // A path with only two parameter names is more likely a grid of real pages: book and chapter.
    const bool has_many = parameters.size() > 2 ||
                          (parameters.size() == 2 &&
                           (seen_.get(place) > 2 || parameters[0].name == parameters[1].name));
    return has_many && std::ranges::all_of(parameters, [&](const Parameter& parameter) {
               return seen_.get(joined(joined(place, parameter.name), parameter.value)) != 0;
           });
}

std::uint64_t hash_of_path(const Url& url) {
    return joined(hash64(url.authority()), url.path());
}

bool turns_page_or_language(const Url& url) {
    return std::ranges::any_of(parameters_of(url), [](const Parameter& one) {
        return is_listed(one.name, paging_names) || is_listed(one.name, language_names);
    });
}

bool differs_only_in_numbers(const Url& url, const Url& other) {
    const auto are_alike = [](const Parameter& a, const Parameter& b) {
        return a.name == b.name && (a.value == b.value || (std::ranges::all_of(a.value, is_digit) &&
                                                           std::ranges::all_of(b.value, is_digit)));
    };
    return url.path() == other.path() &&
           std::ranges::equal(parameters_of(url), parameters_of(other), are_alike);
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
