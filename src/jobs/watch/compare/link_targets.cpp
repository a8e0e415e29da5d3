#include "jobs/watch/compare/link_targets.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "formats/url/query.hpp"

namespace amble::watch {
namespace {

struct LinkUse {
    dom::PlacedLine* line = nullptr;
    std::string_view written;
    /// Empty for one that leads nowhere, such as to a script.
    std::string target{};
    /// Equal for two spellings of one address.
    std::string identity{};
};

using LinkUses = std::vector<LinkUse>;

/// A hash, a UUID or base64. Words joined by hyphens are none: they seldom change case midway.
bool looks_random(std::string_view value) {
    static const RE2 unbroken(
        R"([\w%+/=]{24,}|[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})");
    static const RE2 broken(R"([\w%=.-]{24,})");
    static const RE2 jumbled("([a-z][A-Z].*){3}");
    return std::ranges::any_of(value, is_digit) &&
           (RE2::FullMatch(value, unbroken) ||
            (RE2::FullMatch(value, broken) && RE2::PartialMatch(value, jumbled)));
}

/// The same for a link that differs only in a session, a signature or a time.
std::string without_tokens(const Url& url) {
    static const RE2 name_of_a_thing(
        "(?i)^(id|guid|uuid|key)$|file|doc|asset|media|attach|url|path");
    static const RE2 secret_name(
        R"((?i)(.*(nonce|token|csrf|sig|signature|expires|session|sid|sectok)|_|ts|cb|x-amz-.*))");
    std::string_view host = url.authority();
    std::string_view path = split_once(url.path(), ';').first;
    host.remove_prefix(host.starts_with("www.") ? 4 : 0);
    path.remove_suffix(path.ends_with('/') ? 1 : 0);
    std::string identity = fmt::format("{}{}", host, normal_href(path));
    for (const auto& [name, value] : parameters_of(url)) {
        const bool is_random = looks_random(value) && !value.starts_with("http") &&
                               !RE2::PartialMatch(name, name_of_a_thing);
        if (!is_random && !RE2::FullMatch(name, secret_name)) {
            identity += fmt::format("&{}={}", name, value);
        }
    }
    return identity;
}

void resolve(LinkUse& link, const Url& base, const PageFilter& filter) {
    constexpr std::size_t longest_target = 500;
    if (link.written.starts_with("mailto:") || link.written.starts_with("tel:")) {
        link.identity = link.target = split_once(link.written, '?').first;
    } else if (const auto url = base.resolve(link.written)) {
        link.target = without_tracking(Url(*url).without_credentials()).href();
        const auto kept = Url::parse(without_ignored(link.target, filter));
        link.identity = kept ? without_tokens(*kept) : "";
    }
    link.target = printable(shortened(link.target, longest_target));
}

void show_target(const LinkUse& link) {
    link.line->text += fmt::format(" <{}>", link.target);
}

/// Of links with one label, such as "Download", those whose target `others` lack.
LinkUses with_own_target(const LinkUses& links, const LinkUses& others) {
    StringSet known;
    for (const LinkUse& other : others) {
        known.insert(other.identity);
    }
    LinkUses own;
    std::ranges::copy_if(links, std::back_inserter(own),
                         [&](const LinkUse& link) { return !known.contains(link.identity); });
    return own;
}

void show_differences(const LinkUses& before, const LinkUses& after) {
    if (before.size() == after.size()) {
        for (std::size_t i = 0; i < before.size(); ++i) {
            if (before[i].identity != after[i].identity) {
                show_target(before[i]);
                show_target(after[i]);
            }
        }
        return;
    }
    const LinkUses dropped = with_own_target(before, after);
    const LinkUses fresh = with_own_target(after, before);
    if (!dropped.empty() && !fresh.empty()) {
        std::ranges::for_each(dropped, show_target);
        std::ranges::for_each(fresh, show_target);
    }
}

}  // namespace

void show_new_targets(PageText& before, PageText& after, const Url& base,
                      const PageFilter& filter) {
    std::map<std::string_view, std::pair<LinkUses, LinkUses>> by_label;
    for (PageText* text : {&before, &after}) {
        for (const std::uint32_t index : text->shown) {
            dom::PlacedLine& line = text->lines[index];
            for (const dom::PlacedLink& link : line.links) {
                auto& [old_links, new_links] = by_label[link.label];
                (text == &before ? old_links : new_links).push_back({&line, link.target});
            }
        }
    }
    for (auto& [label, links] : by_label) {
        auto& [old_links, new_links] = links;
        if (old_links.empty() || new_links.empty() ||
            std::ranges::equal(old_links, new_links, {}, &LinkUse::written, &LinkUse::written)) {
            continue;
        }
        for (LinkUses* side : {&old_links, &new_links}) {
            std::ranges::for_each(*side, [&](LinkUse& link) { resolve(link, base, filter); });
            std::erase_if(*side, [](const LinkUse& link) { return link.identity.empty(); });
        }
        show_differences(old_links, new_links);
    }
}

}  // namespace amble::watch
