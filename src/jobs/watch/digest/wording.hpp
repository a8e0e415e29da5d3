#pragma once

#include <string>
#include <vector>

#include "jobs/watch/digest/digest.hpp"

// The phrases that all renderings share. Each is one printable line of bounded length.
namespace amble::wording {

/// A site's text: printable, with single spaces, and cut at `most` bytes.
std::string line(std::string_view text, std::size_t most);

/// "a.example", "a.example and b.example", "a.example and 4 other sites"
std::string sites(const std::vector<std::string>& names);
/// "Changes on a.example", by the sites of all the visits.
std::string history_title(const std::vector<Digest>& visits);
/// "Visit 12, 2026-01-31 02:30 UTC, 3 min 20 s: 1,204 pages listed, 37 fetched, 1,190 unchanged."
std::string visit_facts(const Digest& digest);
std::string time_taken(const Digest& digest);
/// A sentence on the dates that hid an edit, if any did.
std::vector<std::string> notes_on_dates(const Digest& digest);
/// What a digest ends with: that, and the line for its folded changes.
std::vector<std::string> notes(const Digest& digest);

/// "3 pages disallowed by robots.txt"
std::string problem(const WatchProblem& problem);

}  // namespace amble::wording
