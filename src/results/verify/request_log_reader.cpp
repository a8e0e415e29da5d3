#include "results/verify/request_log_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace amble::verify {
namespace {

std::size_t authority_start(std::string_view url) {
    return std::min(url.starts_with("https") ? std::size_t{8} : std::size_t{7}, url.size());
}

std::size_t path_start(std::string_view url) {
    return std::min(url.find('/', authority_start(url)), url.size());
}

}  // namespace

std::string_view host_in(std::string_view url) {
    const std::string_view authority = url.substr(0, path_start(url)).substr(authority_start(url));
    return authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
}

std::string_view LoggedRequest::origin() const {
    return std::string_view(url).substr(0, path_start(url));
}

std::string_view LoggedRequest::host() const {
    return host_in(url);
}

std::string_view LoggedRequest::target() const {
    return std::string_view(url).substr(path_start(url));
}

std::string LoggedRequest::outcome() const {
    if (!status) {
        return error.empty() ? "no answer" : error;
    }
    return error.empty() ? std::to_string(*status) : fmt::format("{}, {}", *status, error);
}

bool LoggedReading::has_failed() const {
    return !failure.empty() || (has_request && (!status || status == 429 || status >= 500));
}

std::optional<std::string> RequestLogReader::text_of(const LoggedReading& reading) {
    if (reading.replacement) {
        return reading.replacement;
    }
    if (reading.has_request && reading.status >= 300) {
        return "";
    }
    auto response = response_of(reading);
    return response ? std::optional(std::move(response->content)) : std::nullopt;
}

std::shared_ptr<const RobotsFile> RequestLogReader::rules_of(const LoggedReading& reading,
                                                             std::string_view token,
                                                             bool whole_name) {
    const std::optional<std::string> text = text_of(reading);
    if (!text) {
        return nullptr;
    }
    auto& known = parsed_[hash64(fmt::format("{} {} {}", token, whole_name, hash64(*text)))];
    auto rules = known.lock();
    if (!rules) {
        known = rules = std::make_shared<const RobotsFile>(*text, token, whole_name);
    }
    return rules;
}

}  // namespace amble::verify
