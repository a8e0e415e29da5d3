#pragma once

#include <source_location>
#include <string>
#include <vector>

#include "jobs/audit/checks/fake_site.hpp"

namespace amble::audit::test {

inline constexpr const char* noindex = "<meta name=robots content=noindex>";

/// A site, and all that one check should find on it.
struct Case {
    std::string check;
    /// As `Audit::places` gives them. Empty if the check should be quiet.
    std::string places;
    /// What the findings' details should contain.
    std::string evidence;
    Parts parts;
    std::source_location source;
};

class Cases {
public:
    using Here = std::source_location;

    /// Names the check that the next cases are for.
    void check(std::string id) { check_ = std::move(id); }

    void fires(std::string places, std::string evidence, Parts parts, Here here = Here::current()) {
        all_.push_back({check_, std::move(places), std::move(evidence), std::move(parts), here});
    }
    void quiet(Parts parts, Here here = Here::current()) { fires({}, {}, std::move(parts), here); }

    const std::vector<Case>& all() const { return all_; }

private:
    std::string check_;
    std::vector<Case> all_;
};

// A file each.
void add_fetching_cases(Cases& cases);
void add_indexing_cases(Cases& cases);
void add_schema_cases(Cases& cases);
void add_browser_cases(Cases& cases);
void add_content_cases(Cases& cases);
void add_link_cases(Cases& cases);
void add_delivery_cases(Cases& cases);

}  // namespace amble::audit::test
