#include "tools/why/question.hpp"

#include <fmt/core.h>

#include "base/schedule/when.hpp"
#include "base/text.hpp"
#include "engine/gate/host_map.hpp"
#include "formats/url/query.hpp"

namespace amble::why {
namespace {

/// "31/Jan/2026:09:05:00 +0100" as "2026-01-31 09:05:00 +0100", or else empty.
std::string from_log_format(std::string_view text) {
    constexpr std::string_view months = "janfebmaraprmayjunjulaugsepoctnovdec";
    const auto [date, time] = split_once(text, ':');
    const std::vector<std::string_view> parts = split(date, "/");
    const std::size_t month = parts.size() == 3 && parts[1].size() == 3
                                  ? months.find(lowercase(parts[1]))
                                  : std::string_view::npos;
    if (month == std::string_view::npos || month % 3 != 0) {
        return {};
    }
    return fmt::format("{}-{:02}-{:0>2} {}", parts[2], (month / 3) + 1, parts[0], time);
}

}  // namespace

Result<Subject> Subject::parse(std::string_view text) {
    text = trim(text);
    if (text.starts_with('/')) {
        return bad_input(fmt::format("{} is a path without its site", in_quotes(text)),
                         "write it like example.com/page");
    }
    const bool has_scheme =
        starts_with_ignoring_case(text, "http://") || starts_with_ignoring_case(text, "https://");
    if (!has_scheme && text.find_first_of("/?") == std::string_view::npos) {
        const auto host = parse_named_host(text);
        return host ? Result<Subject>(Subject{*host}) : std::unexpected(host.error());
    }
    Subject subject;
    for (const std::string_view scheme : {"https://", "http://"}) {
        const auto url = Url::parse(fmt::format("{}{}", has_scheme ? "" : scheme, text));
        if (!url || (!has_scheme && split_once(text, '/').first.ends_with(':'))) {
            return bad_input(fmt::format("{} is neither a web address nor a host", in_quotes(text)),
                             "write it like https://example.com/page, or example.com");
        }
        subject.host = url->host();
        subject.urls.push_back(url->normalized());
        // A crawl asks for a link without its tracking parameters.
        if (Url plain = without_tracking(url->normalized()); plain != subject.urls.back()) {
            subject.urls.push_back(std::move(plain));
        }
        if (has_scheme) {
            break;
        }
    }
    return subject;
}

Result<Time> parse_moment(std::string_view text) {
    text = trim(text);
    if (text.starts_with('[') && text.ends_with(']')) {
        text = text.substr(1, text.size() - 2);
    }
    const std::string respelled = from_log_format(text);
    return parse_when(respelled.empty() ? text : respelled, wall_time());
}

}  // namespace amble::why
