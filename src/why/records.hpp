#pragma once

#include <optional>
#include <string>
#include <vector>

#include "why/answer.hpp"

namespace amble::why {

/// What a workspace knows of one host and its subdomains.
class Records {
public:
    Records(Workspace& workspace, std::string host);

    Workspace& workspace() { return workspace_; }
    verify::Logbook& logbook() { return logbook_; }

    /// Fills in all but the request and its gap.
    void explain(Account& account);
    /// The pages that led to this request, the earliest first.
    std::vector<std::string> trail_to(const verify::LoggedRequest& request);

    /// The first whose origin the job has been to, or else the first.
    Url likeliest(const std::vector<Url>& urls);
    /// Why the robots.txt that was last read by then forbids the URL, if it does.
    std::optional<Reason> robots_against(const Url& url, Time time);
    /// Empty unless a watch has it from a sitemap, or from `--urls`.
    std::string listing_of(std::string_view url);
    /// The URL that redirects to this one, or empty.
    std::string redirector_of(std::string_view url);
    bool is_start(std::string_view url);

private:
    std::string cause_of(const verify::LoggedRequest& request);
    std::string permission_for(const verify::LoggedRequest& request, std::string_view token);
    const std::vector<verify::LoggedReading>& readings_of(std::string_view origin);
    bool has_link(std::string_view page_url, std::string_view url);

    Workspace& workspace_;
    verify::Logbook logbook_;
    std::string host_;
    /// Read when first needed, since each takes a pass over its table.
    std::optional<StringMap<std::string>> redirectors_;
    std::optional<StringMap<std::string>> listings_;
    std::optional<StringSet> starts_;
    /// By origin, oldest first.
    StringMap<std::vector<verify::LoggedReading>> readings_;
};

/// The `reasons` of an answer whose other parts are filled in.
std::vector<Reason> reasons_for(const Answer& answer, Records& records);

}  // namespace amble::why
