#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

/// Browsers trust a loopback address as they do HTTPS.
bool is_insecure(const Url& url) {
    return !url.is_https() && !is_loopback_host(url.host());
}

constexpr Rule page_over_http{
    .id = "page-over-http",
    .severity = Severity::error,
    .title = "Page is served without HTTPS",
    .when = "A page answers 200 at an http address.",
    .why = "Anyone on the network can read and alter it, and browsers mark it as not secure.",
    .fix = "Serve the site over HTTPS, and redirect every http address there.",
    .unless = host_is_loopback,
    .on_response =
        [](const Response& response, Notes& notes) {
            if (response.answer.page && is_insecure(response.url)) {
                notes.add("The page answers 200 over plain HTTP.", response.url.origin());
            }
        },
};

constexpr Rule link_to_http{
    .id = "link-to-http",
    .severity = Severity::warning,
    .title = "Link within the site uses HTTP",
    .when = "An https page links to an http address of the site.",
    .why = "The click travels unprotected, even if it is then redirected.",
    .fix = "Change the link to https, or leave out the scheme and host.",
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference& each : page.response.references) {
                if (page.response.url.is_https() && page.response.leads_within_site(each) &&
                    !each.url->is_https()) {
                    notes.add(fmt::format("A link goes to {}.", each.address()), each.address());
                }
            }
        },
};

constexpr Rule mixed_content{
    .id = "mixed-content",
    .severity = Severity::error,
    .title = "Secure page loads a file over HTTP",
    .when =
        "An https page or style sheet loads an http address, without upgrade-insecure-requests.",
    .why = "Browsers block the file, or warn that the page is not secure.",
    .fix = "Load it over https.",
    .on_response =
        [](const Response& response, Notes& notes) {
            if (!response.url.is_https() || response.has_policy("upgrade-insecure-requests")) {
                return;
            }
            for (const Reference& each : response.references) {
                if (is_resource(each.kind) && each.url && !each.url->is_https()) {
                    notes.add(fmt::format("The {} {} is loaded over HTTP.", name_of(each.kind),
                                          each.address()),
                              each.address());
                }
            }
        },
};

constexpr Rule form_insecure{
    .id = "form-insecure",
    .severity = Severity::error,
    .title = "Form is not protected by HTTPS",
    .when = "A form is on an http page, or sends to an http address.",
    .why = "What visitors type can be read or diverted on its way.",
    .fix = "Serve the page over HTTPS, and give the form an https action.",
    .unless = host_is_loopback,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node element : page.outline.elements()) {
                const bool is_form = element.is("form");
                const std::string_view action =
                    trim(element.value_of(is_form ? "action" : "formaction"));
                const auto target = action.empty() ? std::nullopt : page.seen.resolve(action);
                if (is_form && is_insecure(page.response.url)) {
                    notes.add(fmt::format("{} is on a page served over HTTP.", describe(element)),
                              describe(element));
                } else if (target && is_insecure(*target)) {
                    const std::string address = target->normalized().href();
                    notes.add(fmt::format("{} sends to {}.", describe(element), address), address);
                }
            }
        },
};

}  // namespace

Family security_rules() {
    return {"Security", {&page_over_http, &link_to_http, &mixed_content, &form_insecure}};
}

}  // namespace amble::audit
