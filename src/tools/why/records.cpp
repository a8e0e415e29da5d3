#include "tools/why/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "engine/store/packed_links.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/start_rows.hpp"

namespace amble::why {
namespace {

/// Each step is a pass over the log.
constexpr std::size_t longest_trail = 20;

std::string_view link_words(std::string_view purpose) {
    if (purpose == "asset") {
        return "it is a file of";
    }
    if (purpose == "browser") {
        return "the browser asked for it, to render";
    }
    return purpose == "sitemap" ? "it is a sitemap listed in" : "a link on";
}

std::string name_of_file(const LoggedReading& reading) {
    return reading.replacement ? "the operator's --robots-file"
                               : fmt::format("robots.txt (read {})", format_time(reading.read_at));
}

}  // namespace

const std::vector<LoggedReading>& Records::readings_of(std::string_view origin) {
    const auto [known, is_new] = readings_.try_emplace(std::string(origin));
    if (is_new) {
        known->second = log_reader_.readings_of(origin);
    }
    return known->second;
}

Url Records::likeliest(const std::vector<Url>& urls) {
    const auto was_read = [this](const Url& url) {
        return !std::ranges::all_of(readings_of(url.origin()), &LoggedReading::has_failed);
    };
    const auto found = std::ranges::find_if(urls, was_read);
    return found == urls.end() ? urls.front() : *found;
}

void Records::explain(Account& account) {
    const LoggedRequest& request = account.request;
    account.cause = cause_of(request);
    const auto snapshots = log_reader_.run(request.run).snapshots;
    if (!snapshots) {
        account.permission = "its run recorded no policy";
        return;
    }
    const PolicySnapshot& snapshot = snapshots->of(request.host());
    account.user_agent = snapshot.user_agent;
    account.promised_gap = request.named ? snapshot.named_policy.gap : snapshot.others_policy.gap;
    account.permission = permission_for(request, snapshot.name);
}

std::string Records::cause_of(const LoggedRequest& request) {
    if (request.reads_robots()) {
        return request.target() == "/robots.txt" ? "each run reads the rules first"
                                                 : "a robots.txt redirected here";
    }
    if (const std::string listing = listing_of(request.url); !listing.empty()) {
        return "it is listed in " + listing;
    }
    if (request.referrer.empty() && is_start(request.url)) {
        return "the operator named it as a start";
    }
    if (const std::string from = memory_.redirector_of(request.url);
        !from.empty() && !has_link(request.referrer, request.url)) {
        return "a redirect from " + from;
    }
    if (!request.referrer.empty()) {
        return fmt::format("{} {}", link_words(request.purpose), request.referrer);
    }
    if (request.purpose == "certificate") {
        return "a site's certificate names it as its issuer's, which that site did not send";
    }
    if (request.purpose == "sitemap") {
        return "it is a sitemap that robots.txt or the operator names, or a usual place for one";
    }
    return request.purpose == "probe" ? "the audit tests how the site answers it"
                                      : "a sitemap or the operator's list has it";
}

std::string Records::permission_for(const LoggedRequest& request, std::string_view token) {
    if (request.reads_robots()) {
        return "robots.txt may always be read";
    }
    const auto latest_first = readings_of(request.origin()) | std::views::reverse;
    const auto reading = std::ranges::find_if(latest_first, [&](const LoggedReading& one) {
        return one.run == request.run && one.last_sent < request.id;
    });
    if (reading == latest_first.end()) {
        return "the log has no reading of robots.txt before it";
    }
    if (reading->has_failed()) {
        return fmt::format("robots.txt could not be read at {}, and the job went on without it",
                           format_time(reading->read_at));
    }
    if (reading->status >= 300) {
        return fmt::format("the site had no robots.txt at {} (status {})",
                           format_time(reading->read_at), *reading->status);
    }
    const auto rules = log_reader_.rules_of(*reading, token, reading->whole_name);
    if (!rules) {
        return name_of_file(*reading) + " is no longer in the archives";
    }
    const auto* rule = rules->rule_for(request.target());
    if (!rule) {
        return fmt::format("no rule for {} in {} matches it", token, name_of_file(*reading));
    }
    return fmt::format("{}line {} of {}: {}", rule->allows ? "" : "NOT ALLOWED, by ", rule->line,
                       name_of_file(*reading), rule->text);
}

std::optional<Reason> Records::robots_against(const Url& url, Time time) {
    const std::vector<LoggedReading>& readings = readings_of(url.origin());
    if (readings.empty()) {
        return std::nullopt;
    }
    const auto later = std::ranges::find_if(readings.begin() + 1, readings.end(),
                                            [time](const auto& one) { return one.read_at > time; });
    const LoggedReading& reading = *std::prev(later);
    const auto snapshots = log_reader_.run(reading.run).snapshots;
    if (!snapshots) {
        return std::nullopt;
    }
    const PolicySnapshot& snapshot = snapshots->of(url.host());
    if (reading.has_failed()) {
        // Even a job that goes on without robots.txt cannot go on without an address.
        if (snapshot.named_policy.go_on_without_robots && reading.has_request) {
            return std::nullopt;
        }
        return Reason{"robots-unreachable",
                      fmt::format("At {} the job stayed away from the site: {}.",
                                  format_time(reading.read_at), reading.failure)};
    }
    const auto rules = log_reader_.rules_of(reading, snapshot.name, reading.whole_name);
    if (const auto* rule = rules ? rules->rule_for(url.target()) : nullptr; rule && !rule->allows) {
        return Reason{"robots", fmt::format("Line {} of {} disallows it: {}", rule->line,
                                            name_of_file(reading), rule->text)};
    }
    return std::nullopt;
}

std::vector<std::string> Records::trail_to(const LoggedRequest& request) {
    std::vector<std::string> trail;
    for (std::string from = request.referrer;
         !from.empty() && trail.size() < longest_trail && std::ranges::count(trail, from) == 0;) {
        trail.insert(trail.begin(), from);
        from = log_reader_.first_referrer(trail.front());
    }
    return trail;
}

bool Records::has_link(std::string_view page_url, std::string_view url) {
    return std::ranges::count(unpack_links(load_links_at(memory_.database(), page_url)).targets,
                              url) > 0;
}

std::string Records::listing_of(std::string_view url) {
    const std::optional<std::string> sitemap = memory_.sitemap_of(url);
    return sitemap && sitemap->empty() ? "the file of --urls" : sitemap.value_or("");
}

bool Records::is_start(std::string_view url) {
    if (!starts_) {
        starts_.emplace();
        for (const Start& start : load_starts(memory_.database())) {
            for (const Url& candidate : start.candidates()) {
                starts_->insert(candidate.href());
            }
        }
    }
    return starts_->contains(url);
}

}  // namespace amble::why
