#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/job_setup.hpp"
#include "cli/output.hpp"
#include "report/tables.hpp"
#include "settings/common_options.hpp"
#include "settings/parsers.hpp"
#include "watch/page_history.hpp"

namespace amble::cli {
namespace {

constexpr Option format{"format", "jsonl|csv", "JSON Lines (the default) or CSV"};
constexpr Option with_text{"with-text", "", "Add each page's visible text to `pages`"};

constexpr Option all_visits{"all", "", "Give every visit's `changes`, not just the latest's"};

using Exporter = void (*)(Workspace&, const ExportOptions&, RowWriter&);
using WriterMaker = std::unique_ptr<RowWriter> (*)(TextSink);

template <void (*Export)(Workspace&, RowWriter&)>
void without_options(Workspace& workspace, const ExportOptions& /*options*/, RowWriter& writer) {
    Export(workspace, writer);
}

void pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    export_pages(workspace, options, writer);
}

void changes(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    watch::export_changes(workspace, options.all, writer);
}

Result<Exporter> parse_table(std::string_view name) {
    return parse_choice<Exporter>(name, {{"pages", pages},
                                         {"links", without_options<export_links>},
                                         {"sites", without_options<export_sites>},
                                         {"requests", without_options<export_requests>},
                                         {"changes", changes},
                                         {"assets", without_options<export_assets>}});
}

Result<WriterMaker> parse_format(std::string_view name) {
    return parse_choice<WriterMaker>(name, {{"jsonl", json_lines_writer}, {"csv", csv_writer}});
}

Exit run_export(const Invocation& invocation) {
    const Values values = invocation.values();
    const Exporter exporter =
        Value{only_argument(invocation, "a table such as `pages`"), "table"}.parse(parse_table);
    WriterMaker make_writer = json_lines_writer;
    values.read(format, make_writer, parse_format);
    const ExportOptions options{.with_text = values.is_on(with_text),
                                .all = values.is_on(all_visits)};
    exporter(*Workspace::open_to_read(workspace_folder(values)), options, *make_writer(print));
    return Exit::done;
}

}  // namespace

Command export_command() {
    return {"export",
            "pages|links|sites|requests|changes|assets",
            "Print a table of a workspace, also while its job runs",
            R"(  amble export pages --with-text > pages.jsonl
  amble export links --format csv --dir example.com.crawl.amble
)",
            {{"Flags", {&option::dir, &format, &with_text, &all_visits}}},
            run_export};
}

}  // namespace amble::cli
