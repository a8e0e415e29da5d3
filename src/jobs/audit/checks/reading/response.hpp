#pragma once

#include <string_view>
#include <vector>

#include "jobs/audit/checks/examine.hpp"
#include "jobs/audit/checks/reading/view.hpp"
#include "jobs/audit/checks/schema/structured_data.hpp"

// What a rule is shown while a response is still at hand.
namespace amble::audit {

struct Response {
    const Fetched& fetched;
    const Answer& answer;
    const Url& url;
    const SiteScope& scope;
    const Settings& settings;
    /// Those of the headers, and of the body as served and as rendered.
    References references;
    /// Those of the headers and the raw page; and with those of the rendered page added.
    Directives served_directives;
    Directives directives;
    /// Null unless this is a page.
    const View* seen = nullptr;

    bool is_ok() const { return answer.status == 200; }
    /// Empty if absent.
    std::string_view header(std::string_view name) const {
        return fetched.head.find(name).value_or("");
    }
    bool is_internal(const Url& target) const {
        return target.host() == url.host() || scope.has_page_host(target.host());
    }
    /// Whether `mention` is a link to another URL of the site.
    bool leads_within_site(const Reference& reference) const {
        return reference.kind == ReferenceKind::link && reference.url && *reference.url != url &&
               is_internal(*reference.url);
    }
    std::vector<const Reference*> all(ReferenceKind kind) const;
    /// As far as this response can tell.
    bool may_be_indexable() const;
    /// Whether a Content-Security-Policy has `directive`; or, given none, whether there is one.
    bool has_policy(std::string_view directive) const;
};

/// A response that is HTML, and has a tree.
struct Page {
    const Response& response;
    const PageFacts& facts;
    const View& raw;
    /// As rendered if it was, else as served.
    const View& seen;
    const Outline& outline;
    std::string_view main_text;
    HeadOrder head_order;
    const StructuredData& structured_data;
};

}  // namespace amble::audit
