#pragma once

#include <string>
#include <vector>

#include "engine/settings/settings.hpp"

namespace amble::watch {

/// One watched site, and where its list of pages comes from.
struct Source {
    /// The host without "www.", and the port if it is an unusual one.
    std::string name;
    Start start;
    /// With neither of these, its sitemaps are looked for.
    std::vector<Url> sitemaps;
    std::vector<Start> pages;

    /// Changes when the user chooses other lists, but not when a list's contents change.
    std::string chosen_lists() const;
};

std::string source_name(const Url& url);

/// What `--sitemap` and `--urls` say for the whole job.
struct GivenLists {
    std::vector<Start> sitemaps;
    std::vector<Start> pages;
    Path pages_file;
    /// For lines that were skipped.
    std::vector<std::string> warnings;

    /// Throws `Failure` for bad input.
    static GivenLists read(const Values& values);
    /// The sites of the pages, and those of the sitemaps if the user named no site.
    std::vector<Start> implied_starts(const Values& values) const;
};

/// A source for each site among the starts. Throws `Failure` for a sitemap that belongs to none.
std::vector<Source> plan_sources(const Config& config, const std::vector<Start>& starts,
                                 const GivenLists& lists, std::vector<std::string>& warnings);

}  // namespace amble::watch
