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
    std::vector<Url> sitemaps;
    /// Those of `--urls`, and those that were given as starts.
    std::vector<Start> pages;
    std::vector<Start> typed_pages;
    /// A start names the site as a whole.
    bool is_whole = false;
    bool takes_documents = false;
    bool follows_links = false;

    /// Whether robots.txt and the usual addresses are asked for its sitemaps.
    bool looks_for_sitemaps() const;
    /// The paths under which its sitemaps' pages are watched. Empty for all of them.
    std::vector<std::string> sections() const;
    /// Changes when the user chooses other lists, but not when a list's contents change.
    std::string chosen_lists() const;
};

std::string source_name(const Url& url);

/// `Source::sections`, as `Source::chosen_lists` has them.
std::vector<std::string> sections_in(std::string_view chosen_lists);
bool is_in_sections(const Url& url, const std::vector<std::string>& sections);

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
                                 const GivenLists& lists);

}  // namespace amble::watch
