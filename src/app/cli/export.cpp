#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "app/cli/command.hpp"
#include "app/cli/export_archives.hpp"
#include "app/cli/export_tables.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/printing.hpp"
#include "base/terminal.hpp"
#include "cluster/read/snapshot.hpp"
#include "cluster/schema/options.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"
#include "engine/store/audit_rows.hpp"
#include "results/export/audit_tables.hpp"
#include "results/export/junit.hpp"
#include "results/export/sitemap_xml.hpp"
#include "results/export/tables.hpp"
#include "results/export/workbook.hpp"

namespace amble::cli {
namespace {

enum class Format { jsonl, csv, xlsx, junit };

Result<Format> parse_format(std::string_view name) {
    return parse_choice<Format>(name, {{"jsonl", Format::jsonl},
                                       {"csv", Format::csv},
                                       {"xlsx", Format::xlsx},
                                       {"junit", Format::junit}});
}

constexpr TypedOption format{"format", "jsonl|csv|xlsx|junit", parse_format,
                             "JSON Lines [default], CSV, a workbook of all tables, or JUnit XML"};
constexpr Switch with_text{"with-text", "Add each page's visible text to `pages` or a `wacz`"};
constexpr Switch only_main_text{"main", "Leave menus, sidebars and comments out of the text"};
constexpr Switch with_markdown{"markdown", "Add the main text as Markdown to `text`"};
constexpr Switch unique_text{"unique",
                             "Give one row of `text` for each main text: the canonical's"};
constexpr Switch earlier_too{
    "all", "Add earlier ones to `changes` or `findings`, or old versions to `text`"};
constexpr TypedOption only_check{"check", "ID", parse_line,
                                 "Only this check's `findings`, or those of `title-*`; repeatable",
                                 Option::repeatable};
constexpr TypedOption sitemap_part{"part", "N", parse_positive_count,
                                   "Which 50,000 pages the `sitemap` lists [1]"};

/// `what` is made from `table`. Both may be empty.
std::unique_ptr<Workspace> open_for(const Values& values, std::string_view what,
                                    std::string_view table) {
    auto workspace = Workspace::open_to_read(to_print_from(workspace_folder(values)));
    if (lacks_table(workspace->job(), table)) {
        throw Failure(
            bad_input(fmt::format("{} belongs to `amble {}`, which has no {}",
                                  workspace->folder().string(), workspace->job(), what),
                      fmt::format("name the workspace of {} with --dir", jobs_with(table))));
    }
    return workspace;
}

/// An empty sitemap would get published, and an empty JUnit report would pass.
std::unique_ptr<Workspace> open_ended_audit(const Values& values, std::string_view what) {
    auto workspace = open_for(values, what, "findings");
    if (!workspace->fact<bool>("audit_has_ended")) {
        throw Failure(
            cannot_do(fmt::format("the audit in {} has not ended", workspace->folder().string()),
                      "wait for it, or run `amble audit` again"));
    }
    return workspace;
}

using WriteTable = std::function<void(const ExportedTable&, RowWriter&)>;

/// `first` may be empty.
void print_workbook(std::vector<ExportedTable> tables, std::string_view first,
                    const WriteTable& write) {
    if (isatty(STDOUT_FILENO) == 1) {
        throw Failure(bad_input("a workbook cannot be shown in a terminal",
                                "send it to a file, as in `> tables.xlsx`"));
    }
    Workbook workbook;
    std::ranges::stable_partition(tables, [&](const auto& table) { return table.name == first; });
    for (const ExportedTable& table : tables) {
        if (table.is_in_workbook || table.name == first) {
            write(table, *workbook.add_table(table.name));
        }
    }
    workbook.finish(print);
}

void print_tables(Format chosen, const JobType& job, std::string_view table,
                  const WriteTable& write) {
    const std::vector<ExportedTable> tables = tables_of(job);
    if (chosen == Format::xlsx) {
        print_workbook(tables, table, write);
    } else {
        write(*std::ranges::find(tables, table, &ExportedTable::name),
              *(chosen == Format::csv ? csv_writer(print) : json_lines_writer(print)));
    }
}

void print_sitemap(const Values& values) {
    if (const Value* given = values.find(format); given && lowercase(given->text) != "xml") {
        given->refuse("a sitemap is always XML", "leave the flag out");
    }
    const auto workspace = open_ended_audit(values, "sitemap");
    const int parts = count_sitemap_parts(*workspace);
    const int chosen = values.get(sitemap_part, 1);
    if (chosen > parts) {
        values.find(sitemap_part)
            ->refuse(fmt::format("the pages fill {}",
                                 counted(static_cast<std::uint64_t>(parts), "sitemap")),
                     "");
    }
    if (parts > 1 && !values.find(sitemap_part)) {
        tell_warning(fmt::format("the pages fill {} sitemaps; --part gives the others", parts));
    }
    if (!workspace->fact<bool>("audit_is_whole")) {
        tell_warning("the latest audit did not read the whole site, so pages may be missing");
    }
    export_sitemap(*workspace, chosen, print);
}

/// Empty if the format needs none, and none is named.
std::string table_in(const Invocation& invocation, Format chosen) {
    if (invocation.arguments.empty() && chosen >= Format::xlsx) {
        return {};
    }
    return Value{only_argument(invocation, "a table such as `pages`"), "table"}.parse(parse_table);
}

void refuse_what_no_cluster_has(const Invocation& invocation, Format chosen) {
    const std::string what =
        invocation.arguments.size() == 1 ? lowercase(invocation.arguments.front()) : "";
    if (const bool adds_text = invocation.values().get(with_text);
        adds_text || what == "text" || names_archives(what)) {
        throw Failure(
            bad_input(fmt::format("{} needs the pages' bodies, which lie in the workers' folders",
                                  adds_text ? "--with-text" : what),
                      "run it on each worker with --dir in place of --cluster"));
    }
    if (what == "sitemap" || what == "sitemap.xml" || chosen == Format::junit) {
        throw Failure(bad_input("only an audit has that, and no cluster runs one",
                                "name the audit's workspace with --dir in place of --cluster"));
    }
}

void print_from_cluster(const Invocation& invocation, const pg::Address& address) {
    const Format chosen = invocation.values().get(format);
    refuse_what_no_cluster_has(invocation, chosen);
    const std::string table = table_in(invocation, chosen);
    cluster::Snapshot snapshot(address);
    const std::string& job = snapshot.job().kind;
    if (lacks_table(job, table)) {
        throw Failure(bad_input(
            fmt::format("{} belongs to `amble {}`, which has no {}", address.name(), job, table),
            fmt::format("only {} has them", jobs_with(table))));
    }
    print_tables(chosen, *find_job_type(job), table,
                 [&](const ExportedTable& one, RowWriter& writer) {
                     one.write(snapshot.connection(), nullptr,
                               {.all = invocation.values().get(earlier_too)}, writer);
                 });
}

/// Another table would come out whole, and pass for what was asked.
void refuse_stray_flags(const Invocation& invocation) {
    const Values values = invocation.values();
    const std::string table =
        invocation.arguments.size() == 1 ? lowercase(invocation.arguments[0]) : "";
    if (const Value* given = values.find(only_check);
        given && table != "findings" && table != "issues") {
        given->refuse("only `findings` and `issues` have that", "run `amble export findings`");
    }
    for (const Switch* flag : {&with_markdown, &unique_text}) {
        if (table != "text" && values.get(*flag)) {
            values.find(*flag)->refuse("only the table `text` has that", "run `amble export text`");
        }
    }
}

/// A slip in an id would give no rows, and pass for a check that found nothing.
CheckFilter read_check_filter(const Values& values, Workspace& workspace) {
    const std::vector<CheckRow> checks = load_checks(workspace.database());
    std::vector<std::string> names;
    for (const Value& given : values.all(only_check)) {
        const CheckFilter alone({names.emplace_back(lowercase(trim(given.text)))});
        // An audit lists only those of axe-core's rules that a page broke.
        if (!names.back().starts_with("a11y-") &&
            std::ranges::none_of(checks,
                                 [&](const CheckRow& row) { return alone.passes(row.name); })) {
            given.refuse(fmt::format("the audit has no check {}", in_quotes(given.text)),
                         "`amble export issues` lists those that found something");
        }
    }
    return CheckFilter(std::move(names));
}

Exit run_export(const Invocation& invocation) {
    const Values values = invocation.values();
    refuse_stray_flags(invocation);
    if (const auto address = cluster::read_address(values)) {
        print_from_cluster(invocation, *address);
        return Exit::done;
    }
    if (const auto& words = invocation.arguments;
        words.size() == 1 && (words.front() == "sitemap" || words.front() == "sitemap.xml")) {
        print_sitemap(values);
        return Exit::done;
    }
    if (const auto& words = invocation.arguments; words.size() == 1 && names_archives(words[0])) {
        if (const Value* given = values.find(format)) {
            given->refuse(fmt::format("{} is a format of its own", words[0]), "leave the flag out");
        }
        print_archives(words[0], *open_for(values, "", ""), values.get(with_text));
        return Exit::done;
    }
    const Format chosen = values.get(format);
    const std::string table = table_in(invocation, chosen);
    if (chosen == Format::junit) {
        if (!table.empty() && table != "findings") {
            values.find(format)->refuse("only findings can be written as JUnit XML",
                                        "run `amble export findings --format junit`");
        }
        const auto audit = open_ended_audit(values, "findings");
        export_junit(*audit, read_check_filter(values, *audit), print);
        return Exit::done;
    }
    const auto workspace = open_for(values, table, table);
    const ExportOptions options{
        .text_from = values.get(with_text) ? workspace.get() : nullptr,
        .text_part = values.get(only_main_text) ? TextPart::main : TextPart::visible,
        .all = values.get(earlier_too),
        .with_markdown = values.get(with_markdown),
        .unique = values.get(unique_text)};
    const CheckFilter checks = read_check_filter(values, *workspace);
    print_tables(
        chosen, job_type_of(*workspace), table, [&](const ExportedTable& one, RowWriter& writer) {
            one.write(workspace->database(), workspace.get(), options, *checks.before(writer));
        });
    return Exit::done;
}

}  // namespace

Command export_command() {
    return {
        .name = "export",
        .arguments = "TABLE",
        .summary = "Print a table of a workspace, also while its job runs",
        .examples = R"(  amble export pages --with-text > pages.jsonl
  amble export links --format csv --dir example.com.crawl.amble
  amble export text --main --markdown --unique > corpus.jsonl
  amble export wacz > site.wacz
  amble export --format xlsx > tables.xlsx
  amble export findings --check image-alt-missing --format csv
  amble export findings --format junit > audit.xml
  amble export sitemap > sitemap.xml
  amble export pages --cluster postgresql://db.example/crawl

Every job has the tables pages, text, links, dead-links, assets, sites and requests,
and for replay tools its archives as a wacz package and their cdxj index.
A watch also has changes, and so has a crawl after --refresh.
An audit also has issues, their cases as findings, broken-links, redirects, renderings,
and a sitemap of its indexable pages.
A cluster has all but the text and the archives, which lie in its workers' folders.
)",
        .options = {{"Flags",
                     {&option::dir, &cluster::option::cluster, &format, &with_text, &only_main_text,
                      &with_markdown, &unique_text, &earlier_too, &only_check, &sitemap_part}}},
        .run = run_export,
        .choices = exported_names};
}

}  // namespace amble::cli
