#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobs/job_type.hpp"

// Which tables `amble export` knows, and which jobs have them.
namespace amble::cli {

/// In the order of a workbook's sheets.
std::vector<ExportedTable> tables_of(const JobType& job);
/// Such as "`amble crawl` or `amble watch`". Empty if no job has the table.
std::string jobs_with(std::string_view table);
/// Whether only other jobs have the table. `table` may be empty.
bool lacks_table(std::string_view job, std::string_view table);
std::vector<std::string_view> exported_names();
Result<std::string> parse_table(std::string_view name);

}  // namespace amble::cli
