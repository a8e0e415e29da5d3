// Makes an outline of a job from its settings.

#include "tools/plan/plan.hpp"

#include <fmt/core.h>

#include <thread>

#include "base/text.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"
#include "engine/store/page_queries.hpp"
#include "engine/store/restrictions.hpp"
#include "engine/store/start_rows.hpp"
#include "results/gaps/gaps.hpp"
#include "tools/plan/site_sizes.hpp"

namespace amble::plan {
namespace {

Result<std::uint64_t> parse_amount(std::string_view text) {
    const auto count = parse_count(text);
    if (count && (*count == 0 || *count > 1'000'000'000)) {
        return bad_input(fmt::format("{} is out of range", in_quotes(text)),
                         "give a number from 1 to 1,000,000,000");
    }
    return count;
}

constexpr TypedOption trial_option{
    "trial", "DIR", parse_path, "Measure a small run's workspace [the job's own, if there is one]"};
constexpr TypedOption site_pages_option{"site-pages", "N", parse_amount,
                                        "Take each site to have this many pages"};
constexpr TypedOption sites_option{"sites", "N", parse_amount,
                                   "Take there to be this many sites [those given]"};

/// The share of a watched site's pages that is assumed to change each day.
constexpr double changed_a_day = 0.01;

/// The free space on the disk that `folder` is on, or would be made on.
std::optional<Bytes> free_disk_at(const Path& folder) {
    std::error_code error;
    for (Path at = std::filesystem::absolute(folder, error);; at = at.parent_path()) {
        if (const auto space = std::filesystem::space(at, error); !error) {
            return Bytes{space.available};
        }
        if (!at.has_relative_path()) {
            return std::nullopt;
        }
    }
}

void learn_from_trial(const Values& values, const Workload& workload, Outline& outline,
                      Knowledge& knowledge) {
    const Value* given = values.find(trial_option);
    const Path folder = given ? Path(given->text) : outline.folder;
    if (Workspace::exists_at(folder)) {
        knowledge.trial = read_trial(*Workspace::open_to_read(folder));
    }
    if (!knowledge.trial) {
        if (given) {
            given->refuse(fmt::format("no job has fetched a page into {}", in_quotes(given->text)),
                          "name the workspace of a run with, say, --max-pages 50");
        }
        return;
    }
    std::error_code missing;
    knowledge.resumes = workload.skips_fetched_pages && knowledge.trial->job == outline.job &&
                        equivalent(folder, outline.folder, missing);
    outline.costs = knowledge.trial->costs;
    outline.trial = folder;
    outline.trial_pages = knowledge.trial->pages;
}

void learn_slowdowns(const Path& folder, Knowledge& knowledge) {
    if (Workspace::exists_at(folder)) {
        const auto workspace = Workspace::open_to_read(folder);
        for (const Restriction& slow :
             restrictions_in_force(workspace->database(), Restriction::Kind::slow)) {
            knowledge.slowed[slow.host] = slow.gap;
        }
    }
}

/// Whether this run is the first to have the flag that mends the gap.
bool is_mended(const Gap& gap, const JobType& job, const Values& values) {
    const std::string_view flag = split_once(split_once(gap.settings, ' ').first, '=').first;
    const Option* option = find_option(job.options, flag);
    const Value* value = option ? values.find(*option) : nullptr;
    return value && !value->is_remembered;
}

/// A crawl that has read all that it found still has work in a new start, or in a gap's remedy.
void add_new_work(const JobType& job, const JobSetup& setup, Trial& trial) {
    const auto workspace = Workspace::open_to_read(setup.folder);
    const auto site_of = [&trial](const Url& url) -> TrialSite* {
        const auto site = trial.sites.find(without_www(url.host()));
        return site == trial.sites.end() ? nullptr : &site->second;
    };
    StringSet known;
    for (const Start& start : load_starts(workspace->database())) {
        known.insert(start.url.href());
    }
    for (const Start& start : setup.settings.starts) {
        TrialSite* site = known.contains(start.url.href()) ? nullptr : site_of(start.url);
        if (site && !find_page_at(workspace->database(), start.url.normalized().href())) {
            ++site->found;
            site->is_whole = false;
        }
    }
    for (const Gap& gap : find_gaps(workspace->database())) {
        TrialSite* site = site_of(Url::parse(gap.example).value_or(Url()));
        if (site && is_mended(gap, job, setup.settings.config.general())) {
            site->found += gap.count;
        }
    }
}

Routine routine_of(const Workload::Revisits& revisits, const Knowledge& knowledge) {
    const auto& [every, recheck] = revisits;
    const double seconds = to_seconds(every);
    // Each page's own period is between half of `--recheck` and all of it.
    const double due = recheck ? seconds / std::max(0.75 * to_seconds(*recheck), seconds) : 0;
    // A page without a date is read at every visit.
    const double undated_in_trial = knowledge.trial ? knowledge.trial->share_undated : 0;
    const double undated = knowledge.listed.empty() ? undated_in_trial : 1;
    return {every, std::min(1.0, undated + due + (changed_a_day * seconds / to_seconds(24h)))};
}

/// The limits count what earlier runs did.
void leave_out_what_is_done(const Trial& done, Outline& outline) {
    outline.pages_done = done.pages;
    if (auto& pages = outline.limits.pages) {
        *pages -= std::min(*pages, done.pages);
    }
    if (auto& disk = outline.limits.disk) {
        *disk -= std::min(*disk, done.disk);
    }
}

}  // namespace

OptionGroup options() {
    return {"Plan", {&trial_option, &site_pages_option, &sites_option}};
}

Plan make_plan(const JobType& job, const JobSetup& setup, const GivenPages& given) {
    const Settings& settings = setup.settings;
    const Values values = settings.config.general();
    const Workload workload =
        job.workload ? job.workload(settings) : Workload{.max_pages = settings.max_pages};
    Outline outline{
        .job = std::string(job.name),
        .limits = {workload.max_pages, settings.max_time, settings.get(option::max_disk)},
        .workload = workload,
        .config = settings.config,
        .is_public = workload.collects_pages && settings.secrets.empty(),
        .folder = setup.folder,
        .free_disk = free_disk_at(setup.folder),
        .cores = std::max(std::thread::hardware_concurrency(), 1U)};
    Knowledge knowledge{.exclusions = or_throw(load_exclusions())};
    for (const Start& page : given.pages) {
        ++knowledge.listed[std::string(without_www(page.url.host()))];
    }
    values.read(sites_option, knowledge.sites);
    values.read(site_pages_option, knowledge.site_pages);
    learn_from_trial(values, workload, outline, knowledge);
    learn_slowdowns(setup.folder, knowledge);
    if (knowledge.resumes) {
        add_new_work(job, setup, *knowledge.trial);
    }
    if (workload.revisits) {
        outline.routine = routine_of(*workload.revisits, knowledge);
    }
    size_up_sites(settings, knowledge, outline);
    if (knowledge.resumes) {
        leave_out_what_is_done(*knowledge.trial, outline);
    }
    return make_plan(std::move(outline));
}

}  // namespace amble::plan
