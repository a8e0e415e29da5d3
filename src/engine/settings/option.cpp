#include "engine/settings/option.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/settings/start.hpp"

namespace amble {
namespace {

/// The length of the "USER:PASSWORD@" that begins what follows a "://", or 0. The text may be a
/// pattern or a row of a sheet, where an "@" further on means something else.
std::size_t login_length(std::string_view rest, bool may_be_pattern) {
    constexpr std::string_view after_a_host = " \t,;|\"?#";
    rest = rest.substr(0, rest.find_first_of("/\r\n"));
    const auto [user, password] = split_once(rest.substr(0, rest.find('@')), ':');
    const std::size_t digits = password.find_first_not_of("0123456789");
    const bool is_port =
        digits > 0 && digits < password.size() && after_a_host.contains(password[digits]);
    if (!rest.contains('@') || is_port || user.find_first_of(after_a_host) < user.size()) {
        return 0;
    }
    const std::string_view login =
        rest.substr(0, rest.rfind('@', rest.find_first_of(after_a_host, rest.find('@'))) + 1);
    const bool reads_as_pattern =
        user.find_first_of("\\[(") < user.size() || login.contains(".*") || login.contains(".+");
    return may_be_pattern && reads_as_pattern ? 0 : login.size();
}

}  // namespace

std::string without_logins(std::string_view text, bool may_be_pattern) {
    std::string kept;
    for (std::size_t at = text.find("://"); at < text.size(); at = text.find("://")) {
        kept += text.substr(0, at + 3);
        text.remove_prefix(at + 3);
        text.remove_prefix(login_length(text, may_be_pattern));
    }
    return kept.append(text);
}

std::string Option::redact(std::string_view text) const {
    if (!is(login_url)) {
        return without_logins(text, value_name != "URL");
    }
    const auto url = Start::parse(text);
    return url && !url->credentials.empty() ? url->to_string() : without_logins(text);
}

std::string normal_form(Duration duration) {
    return fmt::format("{}s", to_seconds(duration));
}

std::string normal_form(Bytes size) {
    return fmt::format("{}B", size.count);
}

std::vector<const Option*> options_in(const OptionGroups& groups) {
    std::vector<const Option*> options;
    for (const OptionGroup& group : groups) {
        options.insert(options.end(), group.options.begin(), group.options.end());
    }
    return options;
}

std::vector<std::string_view> option_names(const OptionGroups& groups) {
    std::vector<std::string_view> names;
    std::ranges::transform(options_in(groups), std::back_inserter(names), &Option::name);
    return names;
}

const Option* find_option(const OptionGroups& groups, std::string_view name) {
    const std::vector<const Option*> options = options_in(groups);
    const auto found = std::ranges::find(options, name, &Option::name);
    return found == options.end() ? nullptr : *found;
}

}  // namespace amble
