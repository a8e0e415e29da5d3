
#include <fcntl.h>
#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/printing.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "engine/settings/common_options.hpp"
#include "results/crawl_report/statistics.hpp"
#include "results/dead_links/dead_links.hpp"

namespace amble::cli {
namespace {

constexpr TypedOption report_file{"output", "FILE", parse_path,
                                  "Write it here; - is stdout [in the workspace]"};
constexpr Switch figures_as_json{"json", "Print its figures as JSON instead"};

/// Throws `Failure` if the job has yet to write it.
Path written_report_of(const JobType& job, const Workspace& workspace) {
    Path path = workspace.folder() / job.report.file;
    if (job.report.file.empty()) {
        throw Failure(bad_input(fmt::format("`amble {}` has no report", job.name),
                                "`amble export` has its tables"));
    }
    if (!exists(path)) {
        throw Failure(cannot_do(fmt::format("{} has no report yet", workspace.folder().string()),
                                fmt::format("`amble {}` writes one as it ends", job.name)));
    }
    return path;
}

Exit run_report(const Invocation& invocation) {
    expect_no_arguments(invocation);
    const Values values = invocation.values();
    const auto workspace = Workspace::open_to_read(to_print_from(workspace_folder(values)));
    if (values.get(figures_as_json)) {
        const std::size_t dead_links = find_dead_links(*workspace).size();
        print(to_json(crawl_report::gather_statistics(*workspace), dead_links) + "\n");
        return Exit::done;
    }
    const JobType& job = job_type_of(*workspace);
    const Value* file = values.find(report_file);
    if (!file) {
        if (job.report.render) {
            replace_file(workspace->folder() / job.report.file, job.report.render(*workspace));
        }
        print(printable(written_report_of(job, *workspace).string()) + "\n");
        return Exit::done;
    }
    const std::string page = job.report.render
                                 ? job.report.render(*workspace)
                                 : or_throw(read_file(written_report_of(job, *workspace)));
    if (file->text == "-") {
        print(page);
    } else {
        or_throw(File::open(file->text, O_WRONLY | O_CREAT | O_TRUNC)).write(page);
    }
    return Exit::done;
}

}  // namespace

Command report_command() {
    return {"report",
            "",
            "Write a crawl's report with charts, and print its path",
            R"~(  amble report
  xdg-open "$(amble report --dir example.com.crawl.amble)"
  amble report --json

The report is one file that works offline. It can be made while the crawl runs.
For a watch or an audit, it is the one that the job itself wrote.
)~",
            {{"Flags", {&option::dir, &report_file, &figures_as_json}}},
            run_report};
}

}  // namespace amble::cli
