#include "app/ui/front_page.hpp"

#include <fmt/format.h>

#include <array>

#include "app/ui/guard.hpp"
#include "base/markup/page.hpp"
#include "embedded/shared_controls_css.hpp"
#include "embedded/shared_diff_table_css.hpp"
#include "embedded/shared_diff_table_js.hpp"
#include "embedded/shared_elements_js.hpp"
#include "embedded/shared_keys_js.hpp"
#include "embedded/shared_theme_js.hpp"
#include "embedded/ui_api_js.hpp"
#include "embedded/ui_changes_js.hpp"
#include "embedded/ui_charts_js.hpp"
#include "embedded/ui_conduct_js.hpp"
#include "embedded/ui_exclusions_js.hpp"
#include "embedded/ui_fields_js.hpp"
#include "embedded/ui_form_css.hpp"
#include "embedded/ui_form_js.hpp"
#include "embedded/ui_format_js.hpp"
#include "embedded/ui_frame_css.hpp"
#include "embedded/ui_index_html.hpp"
#include "embedded/ui_job_css.hpp"
#include "embedded/ui_job_js.hpp"
#include "embedded/ui_jobs_css.hpp"
#include "embedded/ui_jobs_js.hpp"
#include "embedded/ui_locked_html.hpp"
#include "embedded/ui_main_js.hpp"
#include "embedded/ui_overview_js.hpp"
#include "embedded/ui_pages_js.hpp"
#include "embedded/ui_parts_js.hpp"
#include "embedded/ui_patch_js.hpp"
#include "embedded/ui_plan_js.hpp"
#include "embedded/ui_reading_css.hpp"
#include "embedded/ui_search_js.hpp"
#include "embedded/ui_sites_js.hpp"
#include "embedded/ui_stored_page_js.hpp"
#include "embedded/ui_workers_js.hpp"

namespace amble::ui {
namespace {

constexpr std::array styles{
    embedded::shared_controls_css, embedded::shared_diff_table_css, embedded::ui_frame_css,
    embedded::ui_jobs_css,         embedded::ui_form_css,           embedded::ui_job_css,
    embedded::ui_reading_css,
};

constexpr std::array scripts{
    embedded::shared_elements_js, embedded::shared_diff_table_js,
    embedded::shared_keys_js,     embedded::shared_theme_js,
    embedded::ui_api_js,          embedded::ui_format_js,
    embedded::ui_patch_js,        embedded::ui_parts_js,
    embedded::ui_charts_js,       embedded::ui_jobs_js,
    embedded::ui_fields_js,       embedded::ui_form_js,
    embedded::ui_plan_js,         embedded::ui_job_js,
    embedded::ui_overview_js,     embedded::ui_sites_js,
    embedded::ui_pages_js,        embedded::ui_stored_page_js,
    embedded::ui_changes_js,      embedded::ui_search_js,
    embedded::ui_conduct_js,      embedded::ui_exclusions_js,
    embedded::ui_workers_js,      embedded::ui_main_js,
};

constexpr std::string_view html_type = "text/html; charset=utf-8";

}  // namespace

serve::Response front_page(bool shows_cluster) {
    const std::string nonce = random_secret();
    return {.type = std::string(html_type),
            .body = fmt::format(
                fmt::runtime(embedded::ui_index_html), fmt::arg("nonce", nonce),
                fmt::arg("shows", shows_cluster ? "cluster" : "folder"),
                fmt::arg("style", fmt::format("{}\n{}", base_style(), fmt::join(styles, "\n"))),
                fmt::arg("script", fmt::to_string(fmt::join(scripts, "\n")))),
            .headers = {{"Content-Security-Policy",
                         fmt::format("default-src 'none'; script-src 'nonce-{0}'; "
                                     "style-src 'nonce-{0}'; connect-src 'self'; img-src data:; "
                                     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                                     "require-trusted-types-for 'script'",
                                     nonce)}}};
}

serve::Response locked_page() {
    return {
        .status = 401,
        .type = std::string(html_type),
        .body = render_page(
            {.title = "amble", .body = embedded::ui_locked_html, .style = embedded::ui_frame_css}),
        .headers = {{"WWW-Authenticate", "Bearer"},
                    {"Content-Security-Policy", "frame-ancestors 'none'"}}};
}

}  // namespace amble::ui
