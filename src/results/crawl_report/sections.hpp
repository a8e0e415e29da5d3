#pragma once

#include <span>

#include "results/crawl_report/statistics.hpp"
#include "results/dead_links/dead_links.hpp"

// The markup that a crawl's report and a publication are made of.
namespace amble::crawl_report {

/// All three are markup. Empty if `content` is.
std::string section(std::string_view heading, std::string_view remark, std::string_view content);
/// `head` is a row's cells, and `rows` are whole rows.
std::string table(std::string_view head, std::string_view rows);

std::string headline_figures(const Statistics& statistics, std::size_t dead_links);
std::string chart_sections(const Statistics& statistics);
/// The largest sites. `rest` says where the others are.
std::string sites_section(const Statistics& statistics, std::string_view rest);
std::string dead_link_rows(Workspace& workspace, std::span<const DeadLink> links);
std::string dead_links_table(Workspace& workspace, std::span<const DeadLink> links);

struct Frame {
    /// These two are plain text, and the rest markup.
    std::string_view kind;
    std::string_view title;
    std::string_view byline;
    std::string_view figures;
    std::string_view main;
};

/// One file, which works offline and without scripts.
std::string framed(const Frame& frame);
/// "Fetched on 3 March 2026"
std::string dates_of(const Statistics& statistics);

}  // namespace amble::crawl_report
