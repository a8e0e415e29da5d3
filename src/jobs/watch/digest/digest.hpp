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

/// Whether a change is worth a reader's attention. Every change is recorded, whatever its weight.
enum class Weight { major, minor };

std::string_view name_of(Weight weight);

/// What the sitemap's date said of a page that changed. Workspaces store the numbers.
enum class Dating {
    /// It has none, or one that could not have told.
    none = 0,
    new_date = 1,
    /// Only a recheck found the change.
    same_date = 2,
};

/// A row of the `changes` table.
struct PageChange {
    std::string url;
    ChangeKind kind = ChangeKind::changed;
    /// Unified, of the text. Empty where there is no text to compare, as for an image.
    std::string diff;
    Time detected_at{};
    std::optional<Time> previous_at;
    std::string title;
    std::string moved_to;
    Weight weight = Weight::major;

    // These are not exported.
    /// The watched site that it belongs to.
    std::string site;
    /// An `Evidence`, encoded.
    std::string evidence;
    Dating dating = Dating::none;
    /// The digest does not list or count it, and only says how many there are. It is not stored.
    bool is_folded = false;
};

enum class ProblemKind {
    site_down,
    no_sitemap,
    sitemap_broken,  ///< `count` is of sitemaps. For the kinds below it is of pages.
    disallowed,      ///< By robots.txt.
    cut,             ///< At the body cap, or by the connection.
    failing,         ///< An error status, or no answer.
    bot_check,
    not_reached,     ///< The visit ended first, or left the site.
    unmatched,       ///< `--only` finds nothing in them.
    elsewhere,       ///< Listed, but on another site.
    not_found,       ///< Listed, but they answer 404 or 410.
    redirected,      ///< To somewhere that is not watched.
    empty_shell,     ///< Without their scripts.
    stand_in,        ///< Another page came in their place, with status 200.
    nothing_listed,  ///< A pattern or a list gives no page. `count` is of those.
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
    /// The site is down, and gave no answer at all.
    bool is_silence = false;
};

struct VisitCounts {
    std::uint64_t listed = 0;
    std::uint64_t fetched = 0;
    std::uint64_t unchanged = 0;

    VisitCounts& operator+=(const VisitCounts& other) {
        listed += other.listed;
        fetched += other.fetched;
        unchanged += other.unchanged;
        return *this;
    }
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
    std::uint64_t folded_not_loaded = 0;
    /// How many `--alert-on` has kept out of a message.
    std::uint64_t without_alert = 0;
    std::vector<WatchProblem> problems;
    /// It only tries a channel: there was no visit.
    bool is_test = false;

    /// These include what was not loaded. Only the last counts folded changes.
    std::uint64_t change_count() const;
    std::uint64_t change_count(ChangeKind kind) const;
    std::uint64_t folded_count() const;
};

/// True if pages changed, or a site has a kind of problem that it did not have at the last visit.
/// So a lasting problem counts as news only once, though every digest lists it.
bool has_news(const Digest& digest, const std::vector<WatchProblem>& problems_before);

/// One line, for a subject or title: "example.com: 3 changed, 1 added, 1 problem".
std::string headline(const Digest& digest);

}  // namespace amble
