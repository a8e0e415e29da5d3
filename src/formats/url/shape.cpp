#include "formats/url/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/url/query.hpp"
#include "formats/url/suffix.hpp"

namespace amble {
namespace {

bool has_digit(std::string_view text) {
    return std::ranges::any_of(text, is_digit);
}

/// A script's name stays, since its query names the page.
std::string family_of_name(const Url& url, std::string_view name) {
    if (name.empty() ||
        (url.query() && is_listed(suffix_of(url), " php asp aspx jsp cgi pl do "))) {
        return std::string(name);
    }
    const std::size_t colon = name.find(':');
    return fmt::format("{}*", name.substr(0, colon == std::string_view::npos ? 0 : colon + 1));
}

std::string family_of_path(const Url& url) {
    std::string family = "/";
    std::string_view rest = url.path().substr(1);
    for (std::size_t folders = 0; rest.contains('/'); ++folders) {
        const auto [folder, after] = split_once(rest, '/');
        // In "/blog/spring-fair/" the last folder is the page's name.
        if (folders == most_folders_in_a_shape || (after.empty() && !url.query())) {
            return family + '*';
        }
        family.append(has_digit(folder) ? "#" : folder).push_back('/');
        rest = after;
    }
    return family + family_of_name(url, rest);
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

std::string family_of(const Url& url) {
    std::set<std::string> names;
    for (const Parameter& parameter : parameters_of(url)) {
        names.insert(names_a_verb(parameter) ? fmt::format("{}={}", parameter.name, parameter.value)
                                             : std::string(parameter.name));
    }
    return fmt::format("{}{}{}{}", url.authority(), family_of_path(url), names.empty() ? "" : "?",
                       fmt::join(names, "&"));
}

}  // namespace amble
