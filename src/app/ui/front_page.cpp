#include "app/ui/front_page.hpp"

#include <fmt/format.h>

#include "app/ui/guard.hpp"
#include "base/markup/page.hpp"
#include "embedded/app_css.hpp"
#include "embedded/app_js.hpp"
#include "embedded/ui_index_html.hpp"
#include "embedded/ui_locked_html.hpp"

namespace amble::ui {
namespace {

constexpr std::string_view html_type = "text/html; charset=utf-8";

}  // namespace

serve::Response front_page(bool shows_cluster) {
    const std::string nonce = random_secret();
    return {.type = std::string(html_type),
            .body = fmt::format(
                fmt::runtime(embedded::ui_index_html), fmt::arg("nonce", nonce),
                fmt::arg("shows", shows_cluster ? "cluster" : "folder"),
                fmt::arg("style", fmt::format("{}\n{}", base_style(), embedded::app_css)),
                fmt::arg("script", embedded::app_js)),
            .headers = {{"Content-Security-Policy",
                         fmt::format("default-src 'none'; script-src 'nonce-{0}'; "
                                     "style-src 'nonce-{0}'; connect-src 'self'; img-src data:; "
                                     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                                     "require-trusted-types-for 'script'",
                                     nonce)}}};
}

serve::Response locked_page() {
    return {.status = 401,
            .type = std::string(html_type),
            .body = render_page(
                {.title = "amble", .body = embedded::ui_locked_html, .style = embedded::app_css}),
            .headers = {{"WWW-Authenticate", "Bearer"},
                        {"Content-Security-Policy", "frame-ancestors 'none'"}}};
}

}  // namespace amble::ui
