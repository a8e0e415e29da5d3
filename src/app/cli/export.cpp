#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "app/cli/command.hpp"
#include "app/cli/export_archives.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/output.hpp"
#include "cluster/read/tables.hpp"
#include "cluster/schema/options.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"
#include "jobs/watch/page_history.hpp"
#include "results/dead_links/dead_links.hpp"
#include "results/export/audit_tables.hpp"
#include "results/export/junit.hpp"
#include "results/export/sitemap_xml.hpp"
#include "results/export/tables.hpp"
#include "results/export/text_table.hpp"
#include "results/export/workbook.hpp"

namespace amble::cli {
namespace {

constexpr Option format{"format", "jsonl|csv|xlsx|junit",
                        "JSON Lines [default], CSV, a workbook of all tables, or JUnit XML"};
constexpr Option with_text{"with-text", "", "Add each page's visible text to `pages` or a `wacz`"};
constexpr Option only_main_text{"main", "", "Leave menus and sidebars out of the text"};
constexpr Option earlier_too{"all", "", "Add earlier ones to `changes` or `findings`"};
constexpr Option sitemap_part{"part", "N", "Which 50,000 pages the `sitemap` lists [1]"};

enum class Format { jsonl, csv, xlsx, junit };

struct ExportedTable {
    std::string_view name;
    void (*write)(Workspace&, const ExportOptions&, RowWriter&);
    /// Null if a cluster's database does not have it.
    void (*write_shared)(cluster::Snapshot&, const ExportOptions&, RowWriter&);
    /// The job that has it. Empty if all do.
    std::string_view job;
    bool is_in_workbook = true;
};

template <void (*Export)(Workspace&, RowWriter&)>
void without_options(Workspace& workspace, const ExportOptions& /*options*/, RowWriter& writer) {
    Export(workspace, writer);
}

template <void (*Export)(cluster::Snapshot&, RowWriter&)>
void shared(cluster::Snapshot& snapshot, const ExportOptions& /*options*/, RowWriter& writer) {
    Export(snapshot, writer);
}

void shared_changes(cluster::Snapshot& snapshot, const ExportOptions& options, RowWriter& writer) {
    cluster::export_changes(snapshot, options.all, writer);
}

void pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    if (const std::string job = workspace.job(); job == "audit") {
        export_audited_pages(workspace, options, writer);
    } else if (job == "crawl") {
        export_crawled_pages(workspace, options, writer);
    } else {
        export_pages(workspace, options, writer);
    }
}

void changes(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    watch::export_changes(workspace, options.all, writer);
}

void text_table(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    export_text(workspace, options.text_part, writer);
}

void dead_links_table(Workspace& workspace, RowWriter& writer) {
    export_dead_links(workspace, find_dead_links(workspace), writer);
}

/// In the order of a workbook's sheets.
constexpr auto tables = std::to_array<ExportedTable>({
    {"findings", export_findings, nullptr, "audit"},
    {"changes", changes, shared_changes, "watch"},
    {"pages", pages, shared<cluster::export_pages>},
    {"links", without_options<export_links>, shared<cluster::export_links>},
    {"dead-links", without_options<dead_links_table>, shared<cluster::export_dead_links>},
    {"assets", without_options<export_assets>, shared<cluster::export_assets>},
    {"sites", without_options<export_sites>, shared<cluster::export_sites>},
    {"requests", without_options<export_requests>, shared<cluster::export_requests>},
    {"text", text_table, nullptr, "", false},
    {"renderings", without_options<export_renderings>, nullptr, "audit", false},
});

std::vector<std::string_view> exported_names() {
    std::vector<std::string_view> names;
    std::ranges::transform(tables, std::back_inserter(names), &ExportedTable::name);
    names.insert(names.end(), {"sitemap", "wacz", "cdxj"});
    return names;
}

Result<const ExportedTable*> parse_table(std::string_view name) {
    for (const ExportedTable& table : tables) {
        if (equals_ignoring_case(name, table.name)) {
            return &table;
        }
    }
    return not_a_choice(name, exported_names());
}

Result<Format> parse_format(std::string_view name) {
    return parse_choice<Format>(name, {{"jsonl", Format::jsonl},
                                       {"csv", Format::csv},
                                       {"xlsx", Format::xlsx},
                                       {"junit", Format::junit}});
}

std::unique_ptr<Workspace> open_for(const Values& values, std::string_view what,
                                    std::string_view job) {
    auto workspace = Workspace::open_to_read(workspace_folder(values));
    if (!job.empty() && workspace->job() != job) {
        throw Failure(bad_input(fmt::format("{} belongs to `amble {}`, which has no {}",
                                            workspace->folder().string(), workspace->job(), what),
                                fmt::format("name the workspace of `amble {}` with --dir", job)));
    }
    return workspace;
}

/// An empty sitemap would get published, and an empty JUnit report would pass.
std::unique_ptr<Workspace> open_ended_audit(const Values& values, std::string_view what) {
    auto workspace = open_for(values, what, "audit");
    if (!workspace->fact<bool>("audit_has_ended")) {
        throw Failure(
            cannot_do(fmt::format("the audit in {} has not ended", workspace->folder().string()),
                      "wait for it, or run `amble audit` again"));
    }
    return workspace;
}

using WriteTable = std::function<void(const ExportedTable&, RowWriter&)>;

/// `first` may be null.
void print_workbook(std::string_view job, const ExportedTable* first, const WriteTable& write) {
    if (isatty(STDOUT_FILENO) == 1) {
        throw Failure(bad_input("a workbook cannot be shown in a terminal",
                                "send it to a file, as in `> tables.xlsx`"));
    }
    Workbook workbook;
    if (first) {
        write(*first, *workbook.add_table(first->name));
    }
    for (const ExportedTable& table : tables) {
        const bool is_written = first && first->name == table.name;
        if (!is_written && table.is_in_workbook && (table.job.empty() || table.job == job)) {
            write(table, *workbook.add_table(table.name));
        }
    }
    workbook.finish(print);
}

void print_tables(Format chosen, std::string_view job, const ExportedTable* table,
                  const WriteTable& write) {
    if (chosen == Format::xlsx) {
        print_workbook(job, table, write);
    } else if (table) {
        write(*table, *(chosen == Format::csv ? csv_writer(print) : json_lines_writer(print)));
    }
}

void print_sitemap(const Values& values) {
    if (const Value* given = values.find(format); given && lowercase(given->text) != "xml") {
        given->refuse("a sitemap is always XML", "leave the flag out");
    }
    const auto workspace = open_ended_audit(values, "sitemap");
    const int parts = count_sitemap_parts(*workspace);
    int chosen = 1;
    values.read(sitemap_part, chosen, parse_positive_count);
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

/// Null if the format needs none, and none is named.
const ExportedTable* table_in(const Invocation& invocation, Format chosen) {
    if (invocation.arguments.empty() && chosen >= Format::xlsx) {
        return nullptr;
    }
    return Value{only_argument(invocation, "a table such as `pages`"), "table"}.parse(parse_table);
}

void refuse_what_no_cluster_has(const Invocation& invocation, Format chosen) {
    const std::string what =
        invocation.arguments.size() == 1 ? lowercase(invocation.arguments.front()) : "";
    if (const bool adds_text = invocation.values().is_on(with_text);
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
    Format chosen = Format::jsonl;
    invocation.values().read(format, chosen, parse_format);
    refuse_what_no_cluster_has(invocation, chosen);
    const ExportedTable* table = table_in(invocation, chosen);
    cluster::Snapshot snapshot(address);
    const std::string& job = snapshot.job().kind;
    if (table && !table->job.empty() && table->job != job) {
        throw Failure(bad_input(fmt::format("{} belongs to `amble {}`, which has no {}",
                                            address.name(), job, table->name),
                                fmt::format("only `amble {}` has them", table->job)));
    }
    print_tables(chosen, job, table, [&](const ExportedTable& one, RowWriter& writer) {
        if (one.write_shared) {
            one.write_shared(snapshot, {.all = invocation.values().is_on(earlier_too)}, writer);
        }
    });
}

Exit run_export(const Invocation& invocation) {
    const Values values = invocation.values();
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
        print_archives(words[0], *open_for(values, "", ""), values.is_on(with_text));
        return Exit::done;
    }
    Format chosen = Format::jsonl;
    values.read(format, chosen, parse_format);
    const ExportedTable* table = table_in(invocation, chosen);
    if (chosen == Format::junit) {
        if (table && table->name != "findings") {
            values.find(format)->refuse("only findings can be written as JUnit XML",
                                        "run `amble export findings --format junit`");
        }
        export_junit(*open_ended_audit(values, "findings"), print);
        return Exit::done;
    }
    const ExportOptions options{
        .with_text = values.is_on(with_text),
        .text_part = values.is_on(only_main_text) ? TextPart::main : TextPart::visible,
        .all = values.is_on(earlier_too)};
    const auto workspace = open_for(values, table ? table->name : "", table ? table->job : "");
    print_tables(chosen, workspace->job(), table, [&](const ExportedTable& one, RowWriter& writer) {
        one.write(*workspace, options, writer);
    });
    return Exit::done;
}

}  // namespace

Command export_command() {
    return {.name = "export",
            .arguments = "TABLE",
            .summary = "Print a table of a workspace, also while its job runs",
            .examples = R"(  amble export pages --with-text > pages.jsonl
  amble export links --format csv --dir example.com.crawl.amble
  amble export text --main > corpus.jsonl
  amble export wacz > site.wacz
  amble export --format xlsx > tables.xlsx
  amble export findings --format junit > audit.xml
  amble export sitemap > sitemap.xml
  amble export pages --cluster postgresql://db.example/crawl

Every job has the tables pages, text, links, dead-links, assets, sites and requests,
and for replay tools its archives as a wacz package and their cdxj index.
A watch also has changes.
An audit also has findings, renderings, and a sitemap of its indexable pages.
A cluster has all but the text and the archives, which lie in its workers' folders.
)",
            .options = {{"Flags",
                         {&option::dir, &cluster::option::cluster, &format, &with_text,
                          &only_main_text, &earlier_too, &sitemap_part}}},
            .run = run_export,
            .choices = exported_names};
}

}  // namespace amble::cli
