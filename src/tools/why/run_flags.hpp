#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/settings/config.hpp"
#include "formats/url/url.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/job_type.hpp"

namespace amble::why {

/// The flags that a run was given, as they held for one host.
class RunFlags {
public:
    /// `settings` is as `Config::describe` put it.
    RunFlags(std::string_view settings, const JobType& job, std::string host);

    std::vector<std::string_view> given(std::string_view flag) const;
    bool says(std::string_view flag, std::string_view value) const;

    crawl::CrawlSettings of_a_crawl() const { return crawl::read_crawl_settings(config_); }
    /// " The run had --max-pages 10.", or empty.
    std::string limits() const;
    /// A clause that says which pattern leaves the URL out, or empty.
    std::string filter_against(const Url& url, bool is_page) const;
    /// The file of `--blocklist` that covers the URL as the file is now, or empty.
    std::string blocklist_against(const Url& url) const;

private:
    const std::vector<Value>& all(const Option& option) const {
        return config_.for_site(host_).all(option);
    }

    const OptionGroups& options_;
    Config config_;
    std::string host_;
};

}  // namespace amble::why
