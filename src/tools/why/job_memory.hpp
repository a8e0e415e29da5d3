#pragma once

#include "engine/gate/exclusion_list.hpp"
#include "engine/store/page_queries.hpp"
#include "jobs/crawl/traps/trap.hpp"
#include "jobs/job_type.hpp"
#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

namespace amble::why {

/// What a job remembers that bears on one host and its subdomains. Methods throw `Failure`.
class JobMemory {
public:
    JobMemory(Workspace& workspace, std::string host);
    /// The connection must be in a transaction.
    JobMemory(sql::Connection& cluster, const JobType& job, std::string host,
              ExclusionList exclusions);

    sql::Connection& database() { return database_; }
    const JobType& job() const { return job_; }
    verify::RequestLogReader& log_reader() { return log_reader_; }
    /// Whether the job kept to its policy for the host.
    verify::Findings findings();
    /// As they are now.
    ExclusionList exclusions();

    /// Tests the pages that have links until one passes, first those likeliest to lead to `url`.
    void search_links(std::string_view url, const std::function<bool(const LinkingPage&)>& test);
    /// A URL that redirects to this one, or empty.
    std::string redirector_of(std::string_view url);
    /// Of the queued URLs, only those that hold `text` are tested.
    bool has_queued(std::string_view text, const std::function<bool(std::string_view)>& test);
    /// The closed trap for which a crawl would pass over this queued URL. The crawl's own rules
    /// judge it, since a URL's shape does not tell a calendar's future from an archive's past.
    std::optional<traps::Trap> trap_holding(const Url& url, std::optional<int> limit);
    /// For a watch: the sitemap that has the URL, which is empty for the list of `--urls`.
    std::optional<std::string> sitemap_of(std::string_view url);

private:
    sql::Connection& database_;
    const JobType& job_;
    std::string host_;
    SiteKeys sites_;
    verify::RequestLogReader log_reader_;
    std::optional<ExclusionList> cluster_exclusions_;
    /// Read when first needed, since each takes a pass over its table.
    std::optional<StringMap<std::string>> redirectors_;
    std::optional<StringMap<std::string>> sitemaps_;
    bool has_all_redirectors_;
};

}  // namespace amble::why
