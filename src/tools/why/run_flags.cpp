#include "tools/why/run_flags.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/text.hpp"
#include "engine/settings/blocklist.hpp"
#include "engine/settings/described_flags.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/job_type.hpp"

namespace amble::why {

RunFlags::RunFlags(std::string_view settings, const JobType& job, std::string host)
    : options_(job.options),
      config_({described_flags(settings, options_)}),
      host_(std::move(host)) {}

std::vector<std::string_view> RunFlags::given(std::string_view flag) const {
    std::vector<std::string_view> texts;
    if (const Option* option = find_option(options_, flag)) {
        std::ranges::transform(all(*option), std::back_inserter(texts), &Value::text);
    }
    return texts;
}

bool RunFlags::says(std::string_view flag, std::string_view value) const {
    return std::ranges::any_of(given(flag),
                               [value](auto text) { return equals_ignoring_case(text, value); });
}

std::string RunFlags::limits() const {
    std::string flags;
    for (const Config::Entry& entry : config_.in_force()) {
        if (entry.option.is(Option::limit) && !entry.option.is(Option::path) &&
            &entry.values == &all(entry.option)) {
            flags += fmt::format(" --{} {}", entry.option.name, entry.values.back().text);
        }
    }
    return flags.empty() ? "" : fmt::format(" The run had{}.", flags);
}

std::string RunFlags::filter_against(const Url& url, bool is_page) const {
    const auto matches = [&url](const Value& value) {
        const auto pattern = Pattern::parse(value.text);
        return pattern && UrlPatterns{.exclude = {*pattern}}.excludes(url.href());
    };
    const std::vector<Value>& excluded = all(option::exclude_url);
    if (const auto found = std::ranges::find_if(excluded, matches); found != excluded.end()) {
        return fmt::format("it matches --exclude-url {}", for_shell(found->text));
    }
    const std::vector<Value>& included = all(option::include_url);
    return is_page && !included.empty() && std::ranges::none_of(included, matches)
               ? "it matches no --include-url"
               : "";
}

std::string RunFlags::blocklist_against(const Url& url) const {
    for (const Value& value : all(option::blocklist)) {
        const std::string& file = value.text;
        // Not stdin or a pipe, which held the list only then.
        std::error_code gone;
        const std::string entries =
            std::filesystem::is_regular_file(file, gone) ? read_file(file).value_or("") : "";
        if (Blocklist list; list.add_file(entries, file) && list.covers(url)) {
            return file;
        }
    }
    return {};
}

}  // namespace amble::why
