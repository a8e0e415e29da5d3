#include "app/ui/app.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/ui/calls.hpp"
#include "app/ui/files.hpp"
#include "app/ui/front_page.hpp"
#include "base/json_text.hpp"
#include "engine/control/client.hpp"

namespace amble::ui {
namespace {

constexpr int usual_port = 8417;
/// With room for an upload of `largestUpload` in web/ui/fields.js, as base64.
constexpr serve::Capacity capacity{.largest_body = megabytes(70)};

struct Route {
    std::string_view path;
    Json (*answer)(const Call&);
};

constexpr auto routes = std::to_array<Route>({
    {"/api/jobs", list_jobs},
    {"/api/job", describe_job},
    {"/api/form", last_form},
    {"/api/try-filters", try_filters},
    {"/api/test-channels", test_channels},
    {"/api/plan", plan_job},
    {"/api/start", start_job},
    {"/api/practice", start_practice_site},
    {"/api/rename", rename_job},
    {"/api/removal", describe_removal},
    {"/api/remove", remove_job},
    {"/api/unit", set_user_unit},
    {"/api/gaps", list_gaps},
    {"/api/channels", describe_channels},
    {"/api/comparisons", list_comparisons},
    {"/api/steer", steer_job},
    {"/api/exclusions", list_exclusions},
    {"/api/exclude", add_exclusion},
    {"/api/lift", lift_exclusion},
    {"/api/sites", list_sites},
    {"/api/pages", list_pages},
    {"/api/page", show_stored_page},
    {"/api/changes", list_changes},
    {"/api/diff", show_diff},
    {"/api/search", search_text},
    {"/api/verify", verify_conduct},
    {"/api/why", explain_why},
});

constexpr auto cluster_routes = std::to_array<Route>({
    {"/api/job", describe_cluster},
    {"/api/steer", steer_cluster},
    {"/api/exclusions", list_shared_exclusions},
    {"/api/exclude", add_shared_exclusion},
    {"/api/lift", lift_shared_exclusion},
    {"/api/sites", list_sites},
    {"/api/pages", list_pages},
    {"/api/page", locate_shared_page},
    {"/api/changes", list_changes},
    {"/api/diff", show_diff},
    {"/api/verify", verify_cluster},
    {"/api/why", explain_why},
});

serve::Response json_response(int status, const Json& value) {
    return {.status = status, .type = "application/json", .body = json_text(value)};
}

/// For the script, or for a person who followed a link.
serve::Response error_response(const serve::Request& request, int status, const std::string& text) {
    return request.path.starts_with("/api/")
               ? json_response(status, {{"error", text}})
               : serve::Response{.status = status, .body = text + "\n"};
}

serve::Response hardened(serve::Response response) {
    auto& headers = response.headers;
    const auto is_policy = [](const auto& header) {
        return header.first == "Content-Security-Policy";
    };
    if (std::ranges::none_of(headers, is_policy)) {
        headers.emplace_back("Content-Security-Policy",
                             "sandbox allow-downloads; default-src 'none'; frame-ancestors 'none'");
    }
    headers.insert(headers.end(), {{"Cache-Control", "no-store"},
                                   {"Cross-Origin-Resource-Policy", "same-origin"},
                                   {"Referrer-Policy", "no-referrer"},
                                   {"X-Content-Type-Options", "nosniff"},
                                   {"X-DNS-Prefetch-Control", "off"}});
    return response;
}

std::optional<serve::Response> refusal_of(const Guard& guard, const serve::Request& request) {
    switch (guard.judge(request)) {
        case Guard::Verdict::foreign:
            return hardened(error_response(
                request, 403, "amble answers only at its own address, and to its own page"));
        case Guard::Verdict::no_token:
            return hardened(locked_page());
        default:
            return std::nullopt;
    }
}

serve::Response dispatch(Context& context, const serve::Request& request) {
    if (request.method == "POST") {
        using Routes = std::span<const Route>;
        const Routes known = context.cluster ? Routes(cluster_routes) : Routes(routes);
        if (const auto route = std::ranges::find(known, request.path, &Route::path);
            route != known.end()) {
            return json_response(200, route->answer({context, Json::parse(request.body)}));
        }
    } else if (request.method == "GET" || request.method == "HEAD") {
        if (request.path == "/") {
            return front_page(context.cluster != nullptr);
        }
        if (auto file = file_of_job(context.directory, request)) {
            return std::move(*file);
        }
    }
    return error_response(request, 404, "there is no such page");
}

serve::Response answer_to(Context& context, const serve::Request& request) {
    try {
        return dispatch(context, request);
    } catch (const Failure& failure) {
        const bool is_bad_input = failure.error().kind == Error::Kind::bad_input;
        return error_response(request, is_bad_input ? 400 : 409, failure.what());
    } catch (const Json::exception& error) {
        return error_response(request, 400,
                              fmt::format("the request cannot be read: {}", error.what()));
    } catch (const std::exception& error) {
        return error_response(request, 500, error.what());
    }
}

}  // namespace

App::App(WorkspaceDirectory directory, std::optional<int> port)
    : server_(std::make_unique<serve::LocalServer>(port, usual_port, 1, capacity)) {
    auto cluster = directory.cluster()
                       ? std::make_unique<ClusterLink>(*directory.cluster(), directory.closing())
                       : nullptr;
    context_ =
        std::make_unique<Context>(std::move(directory), Guard(server_->port()), std::move(cluster));
    Context& context = *context_;
    for (const std::string& name : context.directory.names()) {
        const Path workspace = context.directory.place_for(name);
        if (const auto status = control::read_status(workspace); status && !status->has_ended()) {
            context.practice_sites.serve_for(workspace);
        }
    }
    server_->start({
        .answer =
            [&context](const serve::Request& request) {
                return hardened(answer_to(context, request));
            },
        .screen = [&context](
                      const serve::Request& request) { return refusal_of(context.guard, request); },
    });
}

App::~App() = default;

std::string App::url() const {
    return fmt::format("{}/?token={}", server_->origin(), context_->guard.token());
}

}  // namespace amble::ui
