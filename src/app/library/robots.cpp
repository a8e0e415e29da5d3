#include <amble/robots.hpp>
#include <fmt/core.h>

#include "engine/settings/common_options.hpp"
#include "engine/settings/identity.hpp"
#include "formats/robots/rules.hpp"

namespace amble::inline v1 {
namespace {

std::string valid_token(std::string_view name) {
    const Table flags{{&option::name, {{std::string(name), "name"}}}};
    try {
        return read_identity(Values({&flags})).name;
    } catch (const Failure& failure) {
        throw std::invalid_argument(failure.what());
    }
}

Url url_or_path(std::string_view text) {
    const auto url =
        Url::parse(fmt::format("{}{}", text.starts_with('/') ? "http://site.invalid" : "", text));
    if (!url) {
        throw std::invalid_argument(fmt::format(
            "{} is no URL or path; write one like https://example.com/a or /a", in_quotes(text)));
    }
    return url->normalized();
}

}  // namespace

struct RobotsTxt::Parsed {
    robots::Rules rules;
};

RobotsTxt::RobotsTxt(std::string_view text, std::string_view name)
    : parsed_(std::make_shared<const Parsed>(Parsed{
          robots::Rules::parse(text, valid_token(name), robots::NameMatch::leading_token)})) {}

bool RobotsTxt::allows(std::string_view url) const {
    return parsed_->rules.check(url_or_path(url)).allowed;
}

RobotsTxt::Verdict RobotsTxt::check(std::string_view url) const {
    const robots::Verdict verdict = parsed_->rules.check(url_or_path(url));
    return {verdict.allowed, verdict.line, std::string(verdict.rule)};
}

std::optional<std::chrono::milliseconds> RobotsTxt::crawl_delay() const {
    const std::optional<Duration> delay = parsed_->rules.crawl_delay();
    if (!delay) {
        return std::nullopt;
    }
    return std::chrono::ceil<std::chrono::milliseconds>(*delay);
}

std::vector<std::string> RobotsTxt::sitemaps() const {
    return parsed_->rules.sitemaps();
}

}  // namespace amble::inline v1
