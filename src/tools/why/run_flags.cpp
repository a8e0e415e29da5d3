#include "tools/why/run_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/file.hpp"
#include "base/text.hpp"
#include "engine/settings/blocklist.hpp"
#include "engine/settings/parsers.hpp"
#include "engine/settings/pattern.hpp"
#include "jobs/crawl/crawl_settings.hpp"

namespace amble::why {

std::vector<std::string_view> RunFlags::given(std::string_view flag) const {
    for (const std::string& start :
         {fmt::format("[{}] {}=", host_, flag), fmt::format("{}=", flag)}) {
        std::vector<std::string_view> values;
        for (const std::string_view line : split(settings_, "\n")) {
            if (line.starts_with(start)) {
                values.push_back(line.substr(start.size()));
            }
        }
        if (!values.empty()) {
            return values;
        }
    }
    return {};
}

bool RunFlags::says(std::string_view flag, std::string_view value) const {
    return std::ranges::any_of(given(flag),
                               [value](auto text) { return equals_ignoring_case(text, value); });
}

std::optional<int> RunFlags::trap_limit() const {
    const std::vector<std::string_view> values = given("trap-limit");
    if (values.empty()) {
        return crawl::CrawlSettings().trap_limit;
    }
    const auto limit = parse_positive_count(values.back());
    return limit ? std::optional(*limit) : std::nullopt;
}

std::string RunFlags::limits() const {
    std::string flags;
    for (const char* flag :
         {"max-pages", "max-pages-per-site", "max-depth", "max-time", "max-assets"}) {
        for (const std::string_view value : given(flag)) {
            flags += fmt::format(" --{} {}", flag, value);
        }
    }
    return flags.empty() ? "" : fmt::format(" The run had{}.", flags);
}

std::string RunFlags::filter_against(const Url& url, bool is_page) const {
    const auto matches = [&url](std::string_view text) {
        const auto pattern = Pattern::parse(text);
        return pattern && pattern->is_found_in(url.href());
    };
    const std::vector<std::string_view> excluded = given("exclude-url");
    if (const auto found = std::ranges::find_if(excluded, matches); found != excluded.end()) {
        return fmt::format("it matches --exclude-url {}", for_shell(*found));
    }
    const std::vector<std::string_view> included = given("include-url");
    return is_page && !included.empty() && std::ranges::none_of(included, matches)
               ? "it matches no --include-url"
               : "";
}

std::string RunFlags::blocklist_against(const Url& url) const {
    for (const std::string_view file : given("blocklist")) {
        // Not stdin or a pipe, which held the list only then.
        std::error_code gone;
        const std::string entries =
            std::filesystem::is_regular_file(file, gone) ? read_file(file).value_or("") : "";
        if (Blocklist list; list.add_file(entries, file) && list.covers(url)) {
            return std::string(file);
        }
    }
    return {};
}

}  // namespace amble::why
