#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.hpp"
#include "base/time.hpp"

// What one visit of `amble watch` found. Any string may hold a site's bytes, valid UTF-8 or not:
// each rendering makes them safe for its medium.
namespace amble {

/// Numbers a workspace's visits from 1.
using VisitId = Id<struct VisitTag, std::int64_t>;

enum class ChangeKind {
    added,
    changed,
    removed,  ///< From the sitemaps.
    gone,     ///< Answers 404 or 410.
    moved,    ///< By a permanent redirect.
};

/// In the order in which digests list them.
inline constexpr std::array change_kinds{ChangeKind::changed, ChangeKind::added, ChangeKind::moved,
                                         ChangeKind::gone, ChangeKind::removed};

/// The enumerator's own name, as exports have it.
std::string_view name_of(ChangeKind kind);
std::optional<ChangeKind> parse_change_kind(std::string_view name);

/// A row of the `changes` table.
struct PageChange {
    std::string url;
    ChangeKind kind = ChangeKind::changed;
    /// Unified, of the text. Empty where there is no text to compare, as for a PDF.
    std::string diff;
    Time detected_at{};
    std::optional<Time> previous_at;
    std::string title;
    std::string moved_to;
};

enum class ProblemKind {
    site_down,
    no_sitemap,
    sitemap_broken,  ///< `count` is of sitemaps. For the kinds below it is of pages.
    disallowed,      ///< By robots.txt.
    cut,             ///< At the body cap, or by the connection.
    failing,         ///< An error status, or no answer.
    bot_check,
    not_reached,  ///< The visit ended first, or left the site.
    unmatched,    ///< `--only` finds nothing in them.
    elsewhere,    ///< Listed, but on another site.
};

std::string_view name_of(ProblemKind kind);
std::optional<ProblemKind> parse_problem_kind(std::string_view name);

/// Something that could not be watched. A digest has one for each site and kind.
struct WatchProblem {
    std::string site;
    ProblemKind kind = ProblemKind::site_down;
    std::uint64_t count = 1;
    std::vector<std::string> examples;  ///< A few URLs.
    std::string detail;                 ///< Such as "HTTP 503", with a remedy if there is one.
};

struct VisitCounts {
    std::uint64_t listed = 0;
    std::uint64_t fetched = 0;
    std::uint64_t unchanged = 0;
};

struct Digest {
    VisitId visit;
    Time started_at{};
    Time ended_at{};
    std::vector<std::string> sites;
    /// A first visit, with nothing to compare.
    bool baseline = false;
    VisitCounts counts;
    std::vector<PageChange> changes;
    /// How many more changes the visit has, for a history that loads only the first of them.
    std::map<ChangeKind, std::uint64_t> not_loaded;
    std::vector<WatchProblem> problems;

    /// Both include `not_loaded`.
    std::uint64_t change_count() const;
    std::uint64_t change_count(ChangeKind kind) const;
};

/// True if pages changed, or a site has a kind of problem that it did not have at the last visit.
/// So a lasting problem counts as news only once, though every digest lists it.
bool has_news(const Digest& digest, const std::vector<WatchProblem>& problems_before);

/// One line, for a subject or title: "example.com: 3 changed, 1 added, 1 problem".
std::string headline(const Digest& digest);

}  // namespace amble
