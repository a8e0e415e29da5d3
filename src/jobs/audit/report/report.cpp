#include "jobs/audit/report/report.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "base/markup/page.hpp"
#include "embedded/audit_body_html.hpp"
#include "embedded/audit_changes_js.hpp"
#include "embedded/audit_charts_js.hpp"
#include "embedded/audit_checks_js.hpp"
#include "embedded/audit_columns_js.hpp"
#include "embedded/audit_data_js.hpp"
#include "embedded/audit_facets_js.hpp"
#include "embedded/audit_findings_css.hpp"
#include "embedded/audit_findings_js.hpp"
#include "embedded/audit_frame_css.hpp"
#include "embedded/audit_main_js.hpp"
#include "embedded/audit_overview_css.hpp"
#include "embedded/audit_overview_js.hpp"
#include "embedded/audit_page_filter_js.hpp"
#include "embedded/audit_page_js.hpp"
#include "embedded/audit_page_links_js.hpp"
#include "embedded/audit_page_rendering_js.hpp"
#include "embedded/audit_pages_css.hpp"
#include "embedded/audit_pages_js.hpp"
#include "embedded/audit_parts_js.hpp"
#include "embedded/audit_print_css.hpp"
#include "embedded/audit_structure_css.hpp"
#include "embedded/audit_structure_js.hpp"
#include "embedded/audit_tree_js.hpp"
#include "embedded/shared_controls_css.hpp"
#include "embedded/shared_diff_table_css.hpp"
#include "embedded/shared_diff_table_js.hpp"
#include "embedded/shared_elements_js.hpp"
#include "embedded/shared_keys_js.hpp"
#include "embedded/shared_theme_js.hpp"
#include "jobs/audit/report/contents.hpp"

namespace amble::audit {
namespace {

constexpr std::array styles{
    embedded::shared_controls_css, embedded::shared_diff_table_css, embedded::audit_frame_css,
    embedded::audit_overview_css,  embedded::audit_findings_css,    embedded::audit_pages_css,
    embedded::audit_structure_css, embedded::audit_print_css,
};

constexpr std::array scripts{
    embedded::shared_elements_js, embedded::shared_diff_table_js, embedded::shared_keys_js,
    embedded::shared_theme_js,    embedded::audit_data_js,        embedded::audit_parts_js,
    embedded::audit_facets_js,    embedded::audit_charts_js,      embedded::audit_overview_js,
    embedded::audit_findings_js,  embedded::audit_columns_js,     embedded::audit_page_filter_js,
    embedded::audit_pages_js,     embedded::audit_page_links_js,  embedded::audit_page_rendering_js,
    embedded::audit_page_js,      embedded::audit_tree_js,        embedded::audit_structure_js,
    embedded::audit_changes_js,   embedded::audit_checks_js,      embedded::audit_main_js,
};

/// The whole document but for its tables.
std::string frame_of(const ReportInput& input, const Issues& issues) {
    return render_page({
        .title = fmt::format("Site audit of {}", input.model.circumstances().start.authority()),
        .body = fmt::format("{}{}", embedded::audit_body_html, plain_summary(input, issues)),
        .style = fmt::format("{}", fmt::join(styles, "\n")),
        .script = fmt::format("{}", fmt::join(scripts, "\n")),
        .json = summary_json(input),
    });
}

void write_document(File& file, const ReportInput& input) {
    const Issues issues(input.results);
    const std::string frame = frame_of(input, issues);
    const std::size_t end_of_body = frame.rfind("</body>");
    file.write(std::string_view(frame).substr(0, end_of_body));

    TableWriter tables([&](std::string_view markup) { file.write(markup); });
    write_findings(tables, input, issues);
    if (input.comparison) {
        write_fixed(tables, *input.comparison);
    }
    write_urls(tables, input);
    write_links(tables, input.model);
    if (input.sources) {
        write_renderings(tables, input);
    }
    if (input.screenshot) {
        write_screenshots(tables, input);
    }
    tables.finish();

    file.write(std::string_view(frame).substr(end_of_body));
}

}  // namespace

void write_report(const Path& path, const ReportInput& input) {
    const Path draft = path.string() + ".new";
    try {
        File file = or_throw(File::open(draft, O_WRONLY | O_CREAT | O_TRUNC));
        write_document(file, input);
        file.sync();
        if (::rename(draft.c_str(), path.c_str()) != 0) {
            throw Failure(system_error(fmt::format("replace {}", path.string()), errno));
        }
    } catch (...) {
        // On a full disk, half a report would take room that the workspace needs.
        ::unlink(draft.c_str());
        throw;
    }
}

}  // namespace amble::audit
