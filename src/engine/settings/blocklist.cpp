#include "engine/settings/blocklist.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/settings/option.hpp"
#include "engine/settings/seed_file.hpp"
#include "engine/settings/start.hpp"

namespace amble {
namespace {

std::string_view without_final_dots(std::string_view host) {
    return host.substr(0, host.find_last_not_of('.') + 1);
}

/// A hosts file sends the names after one of these nowhere.
bool is_sink(std::string_view word) {
    return word == "0.0.0.0" || word == "127.0.0.1" || word == "::" || word == "::1";
}

/// "||example.com^", "*.example.com" and ".example.com" all mean example.com.
std::string_view without_wildcards(std::string_view entry) {
    entry.remove_prefix(std::min(entry.find_first_not_of("|*."), entry.size()));
    entry = entry.substr(0, entry.find('^'));
    return entry.substr(0, entry.find_last_not_of('*') + 1);
}

constexpr std::string_view between_entries = " \t,;|\"";

/// Whether the line needs a guess at its code page, which might block the wrong site.
bool has_entry_beyond_ascii(std::string_view line) {
    return std::ranges::any_of(split(line, between_entries), [](std::string_view cell) {
        const std::string_view entry = without_wildcards(unwrapped(cell));
        const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
        return entry.contains('.') && !entry.ends_with('.') &&
               !std::ranges::all_of(entry, is_ascii);
    });
}

}  // namespace

Result<> Blocklist::add_file(std::string_view bytes, std::string_view name) {
    const auto text = text_of_list(bytes, name);
    if (!text) {
        return std::unexpected(text.error());
    }
    // That is what a failed download leaves.
    if (with_plain_spaces(*text).find_first_not_of(" \t\r\n,;|\"\x1a") == std::string::npos) {
        return bad_input(fmt::format("{} is empty", name),
                         "check that it is the right file; to block nothing, give it a # comment");
    }
    std::string_view rest = *text;
    std::string first_complaint;
    bool has_entry = false;
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::string_view saved = take_line(rest);
        const std::string plain = with_plain_spaces(with_windows_1252(saved));
        const std::string_view line = trim(split_once(plain, '#').first);
        if (line.find_first_not_of(" \t,;|\"\x1a") == std::string_view::npos || line[0] == '!') {
            continue;
        }
        if (!is_valid_utf8(saved) && has_entry_beyond_ascii(line)) {
            return bad_input(fmt::format("{}:{}: the line is not in UTF-8", name, number),
                             "save the file as UTF-8");
        }
        if (add_line(line)) {
            has_entry = true;
            first_complaint.clear();
            continue;
        }
        first_complaint = fmt::format("{}:{}: {} is no host, URL or range of addresses", name,
                                      number, in_quotes(without_logins(line)));
        const bool may_be_a_heading = !has_entry && !line.contains(":/");
        if (!may_be_a_heading) {
            break;
        }
    }
    if (!first_complaint.empty()) {
        return bad_input(first_complaint,
                         "write it like example.com, *.gov or 192.0.2.0/24, or put a # before it");
    }
    return {};
}

bool Blocklist::add_line(std::string_view line) {
    std::vector<std::string_view> cells = split(line, between_entries);
    const bool is_of_hosts_file = cells.size() > 1 && is_sink(cells.front());
    if (is_of_hosts_file) {
        cells.erase(cells.begin());
    }
    bool any = is_of_hosts_file;
    for (const std::string_view cell : cells) {
        any = add_entry(unwrapped(cell)) || any;
    }
    return any;
}

bool Blocklist::add_entry(std::string_view entry) {
    if (const auto address = IpAddress::parse(entry)) {
        addresses_.insert(address->to_string());
        hosts_.insert(address->to_host());
        return true;
    }
    if (const auto network = Network::parse(entry)) {
        networks_.push_back(*network);
        return true;
    }
    const std::string_view plain = without_wildcards(entry);
    // A word alone is a top-level domain only if a dot says so.
    const bool is_suffix = entry.starts_with("*.") || entry.starts_with('.');
    const auto start =
        Start::parse(is_suffix ? fmt::format("http://{}", plain) : std::string(plain));
    if (!start || start->url.host().contains('*')) {
        return false;
    }
    std::string host(without_final_dots(start->url.host()));
    if (start->url.target() == "/") {
        hosts_.insert(std::move(host));
    } else {
        parts_[host].push_back(normal_href(start->url.target()));
    }
    return true;
}

bool Blocklist::covers(const Url& url) const {
    if (hosts_.empty() && parts_.empty()) {
        return false;
    }
    const std::string target = normal_href(url.target());
    const auto begins_target = [&](const std::string& part) {
        return target.starts_with(part) && target != "/robots.txt";
    };
    for (auto host = without_final_dots(url.host()); !host.empty();
         host = split_once(host, '.').second) {
        const auto parts = parts_.find(host);
        if (hosts_.contains(host) ||
            (parts != parts_.end() && std::ranges::any_of(parts->second, begins_target))) {
            return true;
        }
    }
    return false;
}

bool Blocklist::covers(const IpAddress& address) const {
    return (!addresses_.empty() && addresses_.contains(address.to_string())) ||
           std::ranges::any_of(networks_,
                               [&](const Network& network) { return network.contains(address); });
}

}  // namespace amble
