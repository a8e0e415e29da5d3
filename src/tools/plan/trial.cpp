#include "tools/plan/trial.hpp"

#include "engine/store/page_queries.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/site_rows.hpp"
#include "jobs/job_type.hpp"
#include "jobs/watch/watched_rows.hpp"

namespace amble::plan {
namespace {

/// A request's rows in the database, without its page's links.
constexpr std::uint64_t row_bytes = 400;

double disk_a_byte(Workspace& workspace) {
    sql::Database& database = workspace.database();
    const auto [requests, received] = request_totals(database);
    const Bytes stored =
        workspace.archives().total_size() + Bytes{requests * row_bytes} + size_of_links(database);
    return static_cast<double>(stored.count) /
           static_cast<double>(std::max<std::uint64_t>(received.count, 1));
}

void read_sites(Workspace& workspace, const JobType& job, Trial& trial) {
    const bool audit_is_whole = workspace.fact<bool>("audit_is_whole");
    for (const SiteRow& row : load_sites(workspace.database())) {
        TrialSite& site = trial.sites[std::string(without_www(row.name))];
        site.fetched += row.pages;
        site.found += job.stores_links ? row.pages + row.queued : 0;
        site.is_whole &= job.keeps_frontier ? row.queued == 0 : !job.stores_links || audit_is_whole;
        site.crawl_delay = std::max(site.crawl_delay, row.pace.crawl_delay);
    }
    // Sitemaps list every page, however few a trial went on to read.
    std::uint64_t listed = 0;
    std::uint64_t undated = 0;
    watch::each_listed_url(workspace.database(), [&](std::string_view text, bool has_date) {
        ++listed;
        undated += has_date ? 0 : 1;
        if (const auto url = Url::parse(text)) {
            ++trial.sites[std::string(without_www(url->host()))].found;
        }
    });
    const std::uint64_t undated_in_1000 = 1000 * undated / std::max<std::uint64_t>(listed, 1);
    trial.share_undated = static_cast<double>(undated_in_1000) / 1000;
    std::erase_if(trial.sites, [](const auto& site) { return site.second.found == 0; });
}

}  // namespace

std::string_view without_www(std::string_view site) {
    return site.starts_with("www.") ? site.substr(4) : site;
}

std::optional<Trial> read_trial(Workspace& workspace) {
    sql::Database& database = workspace.database();
    const MeanAnswer pages = mean_answer(database, "page", "page");
    if (pages.count == 0) {
        return std::nullopt;
    }
    Trial trial{
        .job = workspace.job(),
        .costs = {.page = std::max(pages.mean_size, Bytes{1}),
                  .disk_a_byte = disk_a_byte(workspace),
                  .response = pages.mean_time},
        .pages = count_pages(database),
        .disk = workspace.archives().total_size(),
    };
    // A job that reads a whole site in each run asks for every file it finds, so none means none.
    const JobType& job = job_type_of(workspace);
    if (const MeanAnswer files = mean_answer(database, "asset", "browser");
        files.count > 0 || (job.stores_links && !job.keeps_frontier)) {
        trial.costs.file = files.mean_size;
        trial.costs.files_a_page =
            static_cast<double>(files.count) / static_cast<double>(pages.count);
    }
    read_sites(workspace, job, trial);
    return trial;
}

}  // namespace amble::plan
