#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/why/answer.hpp"

namespace amble::why {

/// What follows from a job's memory of one host and its subdomains.
class Records {
public:
    explicit Records(JobMemory& memory) : memory_(memory), log_reader_(memory.log_reader()) {}

    JobMemory& memory() { return memory_; }
    verify::RequestLogReader& log_reader() { return log_reader_; }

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
    bool is_start(std::string_view url);

private:
    std::string cause_of(const verify::LoggedRequest& request);
    std::string permission_for(const verify::LoggedRequest& request, std::string_view token);
    const std::vector<verify::LoggedReading>& readings_of(std::string_view origin);
    bool has_link(std::string_view page_url, std::string_view url);

    JobMemory& memory_;
    verify::RequestLogReader& log_reader_;
    /// Read when first needed.
    std::optional<StringSet> starts_;
    /// By origin, oldest first.
    StringMap<std::vector<verify::LoggedReading>> readings_;
};

/// The `reasons` of an answer whose other parts are filled in.
std::vector<Reason> reasons_for(const Answer& answer, Records& records);

}  // namespace amble::why
