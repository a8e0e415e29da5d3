#include "app/demo/site.hpp"

#include <fmt/core.h>

namespace amble::demo {
namespace {

constexpr int usual_port = 8418;
constexpr std::size_t forecasts_allowed = 2;
constexpr Duration forecast_period = 3s;

/// Answers 304 if the request's If-None-Match matches the body.
serve::Response with_revalidation(serve::Response response, const serve::Request& request) {
    if (response.status == 200) {
        const std::string tag = fmt::format("\"{:x}\"", std::hash<std::string>()(response.body));
        response.headers.emplace_back("ETag", tag);
        if (request.header("if-none-match") == tag) {
            response.status = 304;
            response.body.clear();
        }
    }
    return response;
}

}  // namespace

Site::Site(std::optional<int> port, int host) : server_(port, usual_port, host) {
    edition_.first_published_at = clock_.now() - std::chrono::days(30);
    publish(1);
    server_.start({.answer = [this](const serve::Request& request) { return answer(request); }});
}

Observations Site::observations() const {
    const std::scoped_lock lock(mutex_);
    return observations_;
}

void Site::change() {
    const std::scoped_lock lock(mutex_);
    publish(edition_.number + 1);
}

void Site::keep_changing(Duration every) {
    const std::scoped_lock lock(mutex_);
    changes_every_ = every;
}

void Site::limit_rate(bool is_on) {
    const std::scoped_lock lock(mutex_);
    limits_rate_ = is_on;
}

void Site::publish(int number) {
    edition_.number = number;
    edition_.published_at = clock_.now();
    contents_ = contents_of(edition_, server_.origin());
}

std::optional<serve::Response> Site::refusal(Time now) {
    std::erase_if(recent_forecasts_, [now](Time at) { return now - at >= forecast_period; });
    if (recent_forecasts_.size() < forecasts_allowed) {
        recent_forecasts_.push_back(now);
        return std::nullopt;
    }
    const auto wait =
        std::chrono::ceil<std::chrono::seconds>(recent_forecasts_.front() + forecast_period - now);
    retry_at_ = now + wait;
    ++observations_.refusals;
    return serve::Response{.status = 429,
                           .body = "Too many requests. Please slow down.\n",
                           .headers = {{"Retry-After", std::to_string(wait.count())}}};
}

serve::Response Site::answer(const serve::Request& request) {
    const std::scoped_lock lock(mutex_);
    const Time now = clock_.now();
    if (changes_every_ && now - edition_.published_at >= *changes_every_) {
        publish(edition_.number + 1);
    }
    ++observations_.requests;
    observations_.disallowed += request.path.starts_with("/members/") ? 1U : 0U;
    observations_.too_early += now < retry_at_ ? 1U : 0U;
    if (limits_rate_ && request.path.starts_with("/forecast/")) {
        if (std::optional<serve::Response> refused = refusal(now)) {
            return *refused;
        }
    }
    const auto found = contents_.find(request.path);
    return with_revalidation(found == contents_.end() ? contents_.at("/404") : found->second,
                             request);
}

}  // namespace amble::demo
