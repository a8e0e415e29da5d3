#include "jobs/audit/checks/reading/response.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace amble::audit {

std::vector<const Reference*> Response::all(ReferenceKind kind) const {
    std::vector<const Reference*> found;
    for (const Reference& reference :
         std::ranges::equal_range(references, kind, {}, &Reference::kind)) {
        found.push_back(&reference);
    }
    return found;
}

bool Response::may_be_indexable() const {
    if (!answer.page || directives.has("noindex")) {
        return false;
    }
    const std::string& canonical = answer.page->seen().canonical;
    // The root of a site often redirects to the very page that names it.
    return canonical.empty() || canonical == url.href() || canonical == url.origin() + "/";
}

bool Response::has_policy(std::string_view directive) const {
    std::vector<std::string_view> policies = fetched.head.find_all("content-security-policy");
    // Browsers ignore frame-ancestors in a meta tag.
    if (seen && directive != "frame-ancestors") {
        policies.push_back(seen->meta("content-security-policy"));
    }
    return std::ranges::any_of(policies, [&](std::string_view policy) {
        return !policy.empty() && lowercase(policy).contains(directive);
    });
}

}  // namespace amble::audit
