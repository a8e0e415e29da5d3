// A whole job in one file, as an example: `amble ping` asks for each start URL once.
#include "jobs/job_type.hpp"

#include <fmt/format.h>

#include "base/terminal.hpp"
#include "engine/gate/profiles.hpp"
#include "engine/loop/engine.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/store/page_rows.hpp"
#include "jobs/display.hpp"

namespace amble::fourth_job {
namespace {

constexpr TypedOption label{"label", "TEXT", parse_line,
                            "What the summary calls the pages [pages]"};

class Ping final : public Task {
public:
    Ping(Url url, Workspace& workspace) : Task({.url = std::move(url)}), workspace_(workspace) {}

    void answered(Reply& reply) override {
        save_page(workspace_.database(), reply.page_row(request().url));
    }
    void refused(const Refusal& /*refusal*/) override {}

private:
    Workspace& workspace_;
};

/// It submits all its requests at the start, so there is nothing to refill.
class PingJob final : public Job {
public:
    void refill(SiteId /*site*/) override {}
    void count(Progress& /*progress*/) const override {}
};

void write_statuses(Workspace& workspace, const ExportOptions& /*options*/, RowWriter& writer) {
    writer.begin({"url", "status"});
    each_page(workspace.database(), [&](const PageRow& page) {
        writer.write({std::string_view(page.url), std::int64_t{page.status.value_or(0)}});
    });
}

Exit run(JobHost& host) {
    const JobSetup& setup = host.setup();
    Workspace& workspace = host.open_workspace();
    Display display(setup.quiet);
    Engine engine(setup.settings, workspace, display, &host.channel());
    for (const Start& start : setup.settings.starts) {
        engine.submit(std::make_unique<Ping>(start.url, workspace));
    }
    PingJob job;
    engine.run(job, host.interrupt());
    print(fmt::format("{} {}\n", setup.settings.starts.size(), setup.settings.get(label, "pages")));
    return Exit::done;
}

OptionGroups options() {
    OptionGroups groups = option::common();
    groups.push_back({"Ping", {&label}});
    return groups;
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the generated list of jobs declares it.
const JobType& job_type() {
    static const JobType type{
        .name = "ping",
        .arguments = "URL...",
        .summary = "Ask for each URL once",
        .examples = "  amble ping example.com\n",
        .options = options(),
        .profiles = [](const Config&) -> std::vector<Profile> {
            return {{"site", profiles::site, profiles::site}};
        },
        .run = run,
        .describe = [](const Settings&, const std::string&) -> JobDescription {
            return {.occupation = "checks that pages answer",
                    .fetches = {Prose("The pages that it was pointed at.")}};
        },
        .tables = {{"statuses", write_statuses}},
        .report = {.file = "ping.html",
                   .render = [](Workspace&) { return std::string("<p>Pinged"); }},
    };
    return type;
}

}  // namespace amble::fourth_job
