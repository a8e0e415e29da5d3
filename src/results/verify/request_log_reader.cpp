#include "results/verify/request_log_reader.hpp"

#include <fmt/core.h>

#include "engine/warc/member_reader.hpp"

namespace amble::verify {

std::optional<std::string> RequestLogReader::text_of(const LoggedReading& reading) {
    if (reading.replacement) {
        return reading.replacement;
    }
    if (reading.has_request && reading.status >= 300) {
        return "";
    }
    if (reading.place) {
        auto response = archives_->read(*reading.place);
        return response ? std::optional(std::move(response->content)) : std::nullopt;
    }
    auto response = reading.record.empty() ? std::nullopt : warc::response_in(reading.record);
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
