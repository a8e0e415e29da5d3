#include "engine/render/request_policy.hpp"

#include <algorithm>

#include "engine/render/trackers.hpp"
#include "formats/url/domain.hpp"
#include "formats/url/query.hpp"

namespace amble::render {
namespace {

/// A script calls "/cart/add.js" for what a link would call "/cart/add".
bool would_act(const BrowserRequest& request) {
    const Url& url = request.url;
    const std::string_view path = url.path();
    if (request.method != "GET" && (path.ends_with(".js") || path.ends_with(".json"))) {
        const auto bare = url.resolve(path.substr(0, path.rfind('.')));
        return is_action(url) || (bare && is_action(*bare));
    }
    return is_action(url);
}

}  // namespace

bool is_same_site(const RequestPolicy& policy, const Url& page, const Url& url) {
    return are_www_twins(page.host(), url.host()) ||
           std::ranges::find(policy.own_hosts, url.host()) != policy.own_hosts.end();
}

std::optional<RequestOutcome> reason_to_block(const RequestPolicy& policy,
                                              const BrowserRequest& request) {
    if (policy.is_allowed && policy.is_allowed(request.url)) {
        return std::nullopt;
    }
    // An analytics company may audit its own site.
    if ((!request.same_site && is_tracking_service(request.url)) ||
        is_collection_request(request.method, request.url)) {
        return RequestOutcome::tracking;
    }
    if (would_act(request)) {
        return RequestOutcome::action;
    }
    switch (request.type) {
        case ResourceType::script:
        case ResourceType::stylesheet:
        case ResourceType::data:
            return std::nullopt;
        case ResourceType::beacon:
            return RequestOutcome::tracking;
        case ResourceType::form:
            return RequestOutcome::form;
        case ResourceType::media:
        case ResourceType::stream:
        case ResourceType::prefetch:
        case ResourceType::icon:
            return RequestOutcome::unnecessary;
        case ResourceType::frame:
        case ResourceType::image:
        case ResourceType::font:
        case ResourceType::other:
            break;
    }
    return request.same_site ? std::nullopt : std::optional(RequestOutcome::foreign);
}

}  // namespace amble::render
