#include "results/crawl_report/report.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/output.hpp"
#include "base/text.hpp"
#include "engine/settings/common_options.hpp"
#include "jobs/watch/digest/history.hpp"
#include "results/crawl_report/statistics.hpp"
#include "results/dead_links/dead_links.hpp"

namespace amble::cli {
namespace {

constexpr Option report_file{"output", "FILE", "Write it here; - is stdout [in the workspace]"};
constexpr Option figures_as_json{"json", "", "Print its figures as JSON instead"};

/// A watch and an audit write their own as they end.
Path own_report_of(Workspace& workspace) {
    const std::string job = workspace.job();
    Path path = workspace.folder() / (job == "watch" ? changes_page_name : "report.html");
    if (!exists(path)) {
        throw Failure(cannot_do(fmt::format("{} has no report yet", workspace.folder().string()),
                                fmt::format("`amble {}` writes one as it ends", job)));
    }
    return path;
}

Exit run_report(const Invocation& invocation) {
    expect_no_arguments(invocation);
    const Values values = invocation.values();
    const auto workspace = Workspace::open_to_read(workspace_folder(values));
    if (values.is_on(figures_as_json)) {
        const std::size_t dead_links = find_dead_links(*workspace).size();
        print(to_json(crawl_report::gather_statistics(*workspace), dead_links) + "\n");
        return Exit::done;
    }
    const bool is_crawl = workspace->job() == "crawl";
    const Value* file = values.find(report_file);
    if (!file) {
        const Path path =
            is_crawl ? crawl_report::write_report(*workspace) : own_report_of(*workspace);
        print(printable(path.string()) + "\n");
        return Exit::done;
    }
    const std::string page = is_crawl ? crawl_report::render_report(*workspace)
                                      : or_throw(read_file(own_report_of(*workspace)));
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
