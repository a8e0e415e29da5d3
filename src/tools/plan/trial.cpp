#include "tools/plan/trial.hpp"

#include "engine/store/site_rows.hpp"

namespace amble::plan {
namespace {

/// A request's rows in the database, without its page's links.
constexpr std::uint64_t row_bytes = 400;

struct Answers {
    std::uint64_t count = 0;
    Bytes mean_size;
    Duration mean_time{};
};

/// A 304 says nothing of what a first fetch costs.
Answers answers_for(sql::Database& database, std::string_view purpose, std::string_view other) {
    Answers answers;
    auto row = database.query(
        "SELECT count(*), avg(bytes), avg(ended_at - started_at) FROM requests "
        "WHERE purpose IN (?, ?) AND status != 304",
        purpose, other);
    row.next();
    row.read(answers.count, answers.mean_size, answers.mean_time);
    return answers;
}

double disk_a_byte(Workspace& workspace) {
    sql::Database& database = workspace.database();
    const auto requests = database.value<std::uint64_t>("SELECT count(*) FROM requests");
    const auto received = database.value<Bytes>("SELECT sum(bytes) FROM requests");
    const Bytes stored = workspace.archives().total_size() + Bytes{requests * row_bytes} +
                         database.value<Bytes>("SELECT sum(length(packed)) FROM links");
    return static_cast<double>(stored.count) /
           static_cast<double>(std::max<std::uint64_t>(received.count, 1));
}

void read_sites(Workspace& workspace, Trial& trial) {
    const bool is_crawl = trial.job == "crawl";
    const bool is_watch = trial.job == "watch";
    const bool audit_is_whole = workspace.fact<bool>("audit_is_whole");
    for (const SiteRow& row : load_sites(workspace.database())) {
        TrialSite& site = trial.sites[std::string(without_www(row.name))];
        site.fetched += row.pages;
        site.found += is_watch ? 0 : row.pages + (is_crawl ? row.queued : 0);
        site.is_whole &= is_crawl ? row.queued == 0 : is_watch || audit_is_whole;
        site.crawl_delay = std::max(site.crawl_delay, row.pace.crawl_delay);
    }
    // Sitemaps list every page, however few a trial went on to read.
    auto listed = workspace.database().query("SELECT url FROM watched WHERE sitemap NOT NULL");
    while (listed.next()) {
        if (const auto url = Url::parse(listed.get<std::string_view>(0))) {
            ++trial.sites[std::string(without_www(url->host()))].found;
        }
    }
    const auto undated_in_1000 = workspace.database().value<int>(
        "SELECT 1000 * avg(listed_date IS NULL) FROM watched WHERE sitemap NOT NULL");
    trial.share_undated = undated_in_1000 / 1000.0;
    std::erase_if(trial.sites, [](const auto& site) { return site.second.found == 0; });
}

}  // namespace

std::string_view without_www(std::string_view site) {
    return site.starts_with("www.") ? site.substr(4) : site;
}

std::optional<Trial> read_trial(Workspace& workspace) {
    sql::Database& database = workspace.database();
    const Answers pages = answers_for(database, "page", "page");
    if (pages.count == 0) {
        return std::nullopt;
    }
    Trial trial{
        .job = workspace.job(),
        .costs = {.page = std::max(pages.mean_size, Bytes{1}),
                  .disk_a_byte = disk_a_byte(workspace),
                  .response = pages.mean_time},
        .pages = database.value<std::uint64_t>("SELECT count(*) FROM pages WHERE NOT is_asset"),
        .disk = workspace.archives().total_size(),
    };
    // An audit asks for every file that it finds, so none means none.
    if (const Answers files = answers_for(database, "asset", "browser");
        files.count > 0 || trial.job == "audit") {
        trial.costs.file = files.mean_size;
        trial.costs.files_a_page =
            static_cast<double>(files.count) / static_cast<double>(pages.count);
    }
    read_sites(workspace, trial);
    return trial;
}

}  // namespace amble::plan
