#include "app/cli/export_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/settings/parsers.hpp"
#include "results/dead_links/dead_links.hpp"
#include "results/export/text_table.hpp"

namespace amble::cli {
namespace {

void text_table(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    export_text(workspace, options.text_part, writer, {},
                {.with_markdown = options.with_markdown,
                 .unique = options.unique,
                 .all_versions = options.all});
}

void dead_links_table(sql::Connection& database, const ExportOptions& /*options*/,
                      RowWriter& writer) {
    export_dead_links(database, writer);
}

/// Every job has these.
constexpr auto common_tables = std::to_array<ExportedTable>({
    {"pages", export_pages},
    {"links", export_links},
    {"dead-links", dead_links_table},
    {"assets", export_assets},
    {"sites", export_sites},
    {"requests", export_requests},
    {"text", text_table, false},
});

bool has_table(std::span<const ExportedTable> tables, std::string_view name) {
    return std::ranges::find(tables, name, &ExportedTable::name) != tables.end();
}

}  // namespace

std::vector<ExportedTable> tables_of(const JobType& job) {
    std::vector<ExportedTable> tables = job.tables;
    std::ranges::copy_if(
        common_tables, std::back_inserter(tables),
        [&](const ExportedTable& table) { return !has_table(job.tables, table.name); });
    return tables;
}

std::string jobs_with(std::string_view table) {
    std::vector<std::string> names;
    for (const JobType* job : job_types()) {
        if (has_table(tables_of(*job), table)) {
            names.push_back(fmt::format("`amble {}`", job->name));
        }
    }
    return fmt::to_string(fmt::join(names, " or "));
}

bool lacks_table(std::string_view job, std::string_view table) {
    const JobType* type = find_job_type(job);
    return !table.empty() && !has_table(common_tables, table) &&
           !(type && has_table(type->tables, table));
}

std::vector<std::string_view> exported_names() {
    std::vector<std::string_view> names;
    for (const JobType* job : job_types()) {
        for (const ExportedTable& table : tables_of(*job)) {
            if (std::ranges::find(names, table.name) == names.end()) {
                names.push_back(table.name);
            }
        }
    }
    names.insert(names.end(), {"sitemap", "wacz", "cdxj"});
    return names;
}

Result<std::string> parse_table(std::string_view name) {
    std::string table = lowercase(name);
    if (jobs_with(table).empty()) {
        return not_a_choice(name, exported_names());
    }
    return table;
}

}  // namespace amble::cli
