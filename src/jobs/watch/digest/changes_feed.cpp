// An Atom feed (RFC 4287).

#include <fmt/core.h>

#include <ranges>

#include "base/hash.hpp"
#include "base/markup/escape.hpp"
#include "base/version.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/watch/digest/history.hpp"
#include "jobs/watch/digest/render.hpp"
#include "jobs/watch/digest/wording.hpp"

namespace amble {
namespace {

constexpr std::size_t most_entries = 50;
constexpr Bytes longest_entry = kilobytes(40);

/// A version 8 UUID (RFC 9562) that depends only on the arguments.
std::string stable_id(std::uint64_t seed, std::string_view name) {
    const std::string hex = fmt::format("{:016x}{:016x}", hash64(fmt::format("{} {}", seed, name)),
                                        hash64(fmt::format("{} {}", name, seed)));
    return fmt::format("urn:uuid:{}-{}-8{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4),
                       hex.substr(13, 3), hex.substr(17, 3), hex.substr(20));
}

/// Sites may have schedules of their own, so a site's last visit need not be the last of all.
std::vector<const Digest*> visits_with_news(const std::vector<Digest>& visits) {
    std::vector<WatchProblem> known;
    std::vector<const Digest*> found;
    for (const Digest& visit : std::views::reverse(visits)) {
        if (has_news(visit, known)) {
            found.insert(found.begin(), &visit);
        }
        const StringSet visited(visit.sites.begin(), visit.sites.end());
        std::erase_if(known,
                      [&](const WatchProblem& problem) { return visited.contains(problem.site); });
        known.insert(known.end(), visit.problems.begin(), visit.problems.end());
    }
    found.resize(std::min(found.size(), most_entries));
    return found;
}

std::string write_entry(std::uint64_t seed, const Digest& digest) {
    return fmt::format(R"(  <entry>
    <id>{}</id>
    <title>{}</title>
    <updated>{}</updated>
    <link rel="alternate" type="text/html" href="{}#visit-{}"/>
    <content type="html">{}</content>
  </entry>
)",
                       stable_id(seed, std::to_string(digest.visit.value)),
                       escape_markup(headline(digest)), format_time(digest.ended_at),
                       workspace_file::changes_page, digest.visit.value,
                       escape_markup(digest_as_html_fragment(digest, longest_entry)));
}

}  // namespace

std::string render_changes_feed(const VisitHistory& history) {
    const std::vector<const Digest*> news = visits_with_news(history.visits);
    std::string entries;
    for (const Digest* digest : news) {
        entries += write_entry(history.seed, *digest);
    }
    // A visit without news leaves the file as it was, so readers' conditional requests match.
    Time updated{};
    if (!history.visits.empty()) {
        updated = news.empty() ? history.visits.back().ended_at : news.front()->ended_at;
    }
    return fmt::format(R"(<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{}</id>
  <title>{}</title>
  <updated>{}</updated>
  <author><name>amble watch</name></author>
  <generator version="{}">amble</generator>
  <link rel="self" type="application/atom+xml" href="{}"/>
  <link rel="alternate" type="text/html" href="{}"/>
{}</feed>
)",
                       stable_id(history.seed, "feed"),
                       escape_markup(wording::history_title(history.visits)), format_time(updated),
                       version(), workspace_file::changes_feed, workspace_file::changes_page,
                       entries);
}

}  // namespace amble
