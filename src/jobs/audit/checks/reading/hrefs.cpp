#include "jobs/audit/checks/reading/hrefs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <ranges>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/url/scheme.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

/// Whether one letter added, lost or changed, or two swapped, turn `a` into `b`.
bool is_one_slip_from(std::string_view a, std::string_view b) {
    while (!a.empty() && !b.empty() && a.front() == b.front()) {
        a.remove_prefix(1);
        b.remove_prefix(1);
    }
    while (!a.empty() && !b.empty() && a.back() == b.back()) {
        a.remove_suffix(1);
        b.remove_suffix(1);
    }
    const bool is_swap = a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
    return is_swap || std::max(a.size(), b.size()) == 1;
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> pieces) {
    return std::ranges::any_of(pieces,
                               [text](std::string_view each) { return text.contains(each); });
}

/// Whether a script sets the location or opens a window.
bool navigates(std::string_view script) {
    if (script.empty()) {
        return false;
    }
    std::string packed(script.substr(0, 2000));
    std::erase_if(packed, is_space);
    const bool assigns = has_any(packed, {"location=", "location.href="}) &&
                         !has_any(packed, {"location==", "location.href=="});
    return assigns || has_any(packed, {"location.assign(", "location.replace(", "window.open("});
}

/// Whether it says that it is a control of this page, such as a menu's toggle.
bool is_control(dom::Node element) {
    return is_one_of(element.value_of("role"), "button tab switch") ||
           std::ranges::any_of(element.attributes(), [](const dom::Attribute& each) {
               return is_one_of(each.name,
                                "aria-expanded aria-haspopup aria-controls aria-pressed") ||
                      each.name.contains("toggle") || each.name.contains("dismiss");
           });
}

std::string uncrawlable_anchor(dom::Node anchor) {
    const std::string_view href = trim(anchor.value_of("href"));
    const std::string_view handler = anchor.value_of("onclick");
    const bool is_script = !href.starts_with("http") && scheme_of(href) == "javascript";
    if (!is_script && !href.empty() && href != "#") {
        return {};
    }
    if (navigates(handler) || (is_script && navigates(href))) {
        return fmt::format("navigates by the script {}",
                           in_quotes(navigates(handler) ? handler : href));
    }
    const auto stays_here = [](std::string_view script) {
        return has_any(script, {"print(", "history.", "close(", "scroll", "reload("});
    };
    if (is_control(anchor) || stays_here(href) || stays_here(handler)) {
        return {};
    }
    if (is_script) {
        return fmt::format("has the href {}", in_quotes(href));
    }
    if (href == "#" && has_any(handler, {"('/", "(\"/", "('http", "(\"http"})) {
        return fmt::format("has its address only in the script {}", in_quotes(handler));
    }
    for (const std::string_view name : {"onclick", "routerlink", "data-href", "ng-href", "to"}) {
        if (!anchor.has_attribute("href") && !trim(anchor.value_of(name)).empty()) {
            return fmt::format("has {}={} and no href", name, in_quotes(anchor.value_of(name)));
        }
    }
    return {};
}

}  // namespace

std::string_view malformation_of(const Reference& link) {
    const std::string scheme = scheme_of(link.written);
    if (!scheme.empty() && scheme != "http" && scheme != "https") {
        const bool is_slip = is_one_slip_from(scheme, "http") ||
                             is_one_slip_from(scheme, "https") ||
                             is_one_slip_from(scheme, "mailto");
        return is_slip ? "has a misspelt scheme" : "";
    }
    if (!link.url) {
        return "is no valid URL";
    }
    // Each of these parses, though not as its author meant.
    const std::string start = lowercase(link.written.substr(0, 20));
    for (const std::string_view slip : {"http//", "https//", "http;/", "https;/", "://"}) {
        if (start.starts_with(slip)) {
            return "has a misspelt scheme";
        }
    }
    if (!scheme.empty() && !link.is_absolute()) {
        return "lacks the two slashes after its scheme";
    }
    return is_one_of(link.url->host(), "http https") ? "has its scheme twice" : "";
}

std::string uncrawlable_navigation(dom::Node element) {
    if (element.kind() != dom::NodeKind::html || element.attributes().empty()) {
        return {};
    }
    if (element.is("a")) {
        return uncrawlable_anchor(element);
    }
    if (const std::string_view handler = element.value_of("onclick"); navigates(handler)) {
        return fmt::format("navigates by the script {}", in_quotes(handler));
    }
    // A custom element may well turn its href into a real link.
    const std::string_view href = trim(element.value_of("href"));
    if (!href.empty() && !href.starts_with('#') &&
        is_one_of(element.tag(), "span div li button p td tr img")) {
        return fmt::format("has the href {}, but is no anchor", in_quotes(href));
    }
    // A row or card that is clickable as a whole usually has a real link in it too.
    const bool acts_as_link =
        element.value_of("role") == "link" || element.has_attribute("routerlink");
    if (acts_as_link && std::ranges::none_of(element.subtree() | std::views::take(100),
                                             [](dom::Node node) { return node.is("a"); })) {
        return "acts as a link, but is no anchor";
    }
    return {};
}

bool names_an_element(std::string_view fragment) {
    return !fragment.empty() && !equals_ignoring_case(fragment, "top") && fragment != "0" &&
           fragment != "_" && !fragment.starts_with('!') && !fragment.starts_with('/') &&
           !fragment.starts_with('?') && !fragment.contains('=') && !fragment.ends_with("…");
}

}  // namespace amble::audit
