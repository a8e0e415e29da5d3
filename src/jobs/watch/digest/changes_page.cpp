// changes.html: the data that web/changes/types.js describes, and the scripts that show it.

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/hash.hpp"
#include "base/json_text.hpp"
#include "base/markup/page.hpp"
#include "base/text.hpp"
#include "embedded/changes_body_html.hpp"
#include "embedded/changes_css.hpp"
#include "embedded/changes_js.hpp"
#include "formats/diff/unified.hpp"
#include "formats/url/url.hpp"
#include "jobs/watch/digest/diff_json.hpp"
#include "jobs/watch/digest/excerpt.hpp"
#include "jobs/watch/digest/history.hpp"
#include "jobs/watch/digest/outline.hpp"
#include "jobs/watch/digest/wording.hpp"

namespace amble {
namespace {

using Json = nlohmann::json;

constexpr ExcerptLimits diff_limits{
    .rows = 400, .context = 2, .edits_a_line = 200, .longest_span = 4'000};
/// The budget for the whole file. The newest visits use it first.
constexpr Bytes room_for_diffs = megabytes(12);
constexpr std::size_t most_problems = 5'000;
constexpr std::size_t most_examples = 5;
constexpr std::size_t longest_url = 2'000;
constexpr std::size_t longest_text = 400;

/// The entry in `sites` for the site of `address`, so that a site's problems and changes are listed
/// under the same name.
std::string site_of(std::string_view address, const StringSet& sites) {
    const auto url = Url::parse(address);
    if (!url) {
        return {};
    }
    for (const std::string_view name : {url->authority(), url->host()}) {
        const std::string twin =
            name.starts_with("www.") ? std::string(name.substr(4)) : fmt::format("www.{}", name);
        if (sites.contains(name) || sites.contains(twin)) {
            return sites.contains(name) ? std::string(name) : twin;
        }
    }
    return wording::line(url->host(), longest_text);
}

Json side_for(const diff::Line& line, std::uint32_t number) {
    Json parts = Json::array();
    std::uint32_t at = 0;
    for (const diff::Range edit : line.edits) {
        if (edit.start < edit.end) {
            parts.push_back(printable(line.slice({at, edit.start})));
            parts.push_back(printable(line.slice(edit)));
            at = edit.end;
        }
    }
    parts.push_back(printable(std::string_view(line.text).substr(at)));
    return {{"line", number}, {"parts", std::move(parts)}};
}

Json row_for(const diff::Row& row) {
    if (row.left == row.right) {
        return {{"same", printable(row.left->text)},
                {"lines", {row.left->old_number, row.left->new_number}}};
    }
    Json sides;
    if (row.left) {
        sides["left"] = side_for(*row.left, row.left->old_number);
    }
    if (row.right) {
        sides["right"] = side_for(*row.right, row.right->new_number);
    }
    return sides;
}

/// `whole` is empty if the outline skipped this diff. `written` totals the bytes of all diffs.
Json diff_for(const diff::Diff& whole, Bytes& written) {
    const Excerpt excerpt = excerpt_of(whole, diff_limits);
    Json rows = Json::array();
    bool cut = whole.empty() || excerpt.more_rows > 0;
    for (const diff::Hunk& hunk : excerpt.diff) {
        if (written < room_for_diffs && !hunk.heading.empty()) {
            rows.push_back({{"heading", printable(hunk.heading)}});
        } else if (written < room_for_diffs && !rows.empty()) {
            rows.push_back(Json::object());
        }
        for (const diff::Row& row : diff::paired_rows(hunk)) {
            if (written >= room_for_diffs) {
                cut = true;
                break;
            }
            rows.push_back(row_for(row));
            written += size_of(json_text(rows.back()));
        }
    }
    const diff::LineCounts lines = diff::count_lines(whole);
    return {{"rows", std::move(rows)},
            {"added", lines.added},
            {"removed", lines.removed},
            {"cut", cut}};
}

Json problem_for(const WatchProblem& problem) {
    Json examples = Json::array();
    for (std::size_t i = 0; i < std::min(problem.examples.size(), most_examples); ++i) {
        examples.push_back(wording::line(problem.examples[i], longest_url));
    }
    return {{"site", wording::line(problem.site, longest_text)},
            {"summary", wording::problem(problem)},
            {"detail", wording::line(problem.detail, longest_text)},
            {"examples", std::move(examples)}};
}

/// Writes visits, newest first, while it keeps count of the room left in the file.
class VisitWriter {
public:
    Json visit_for(const Digest& digest) {
        Json visit = {
            {"number", digest.visit.value},
            {"started_at", format_time(digest.started_at)},
            {"took", wording::time_taken(digest)},
            {"baseline", digest.baseline},
            {"counts", {{"listed", digest.counts.listed}, {"fetched", digest.counts.fetched}}},
            {"minor_total", digest.folded_count()},
            {"notes", wording::notes_on_dates(digest)},
            {"changes", Json::array()},
            {"shared", Json::array()},
            {"problems", Json::array()},
            {"problem_total", digest.problems.size()},
        };
        for (const ChangeKind kind : change_kinds) {
            visit["totals"][std::string(name_of(kind))] = digest.change_count(kind);
        }
        for (std::size_t i = 0; i < digest.problems.size() && problems_left_ > 0; ++i) {
            visit["problems"].push_back(problem_for(digest.problems[i]));
            --problems_left_;
        }
        if (changes_left_ > 0) {
            add_changes(visit, digest, outline_of(digest), Weight::major);
        }
        return visit;
    }

    /// Call it once all visits have their major changes, which get the room first.
    void add_minor_edits(Json& visit, const Digest& digest) {
        if (changes_left_ > 0) {
            add_changes(visit, digest, outline_of_minor_edits(digest), Weight::minor);
        }
    }

private:
    void add_changes(Json& visit, const Digest& digest, const Outline& outline, Weight weight) {
        const std::vector<std::size_t> sample =
            fair_sample(outline, std::min(changes_left_, VisitHistory::most_changes_a_visit));
        changes_left_ -= sample.size();

        // Maps a shared edit's index in the outline to its index in the file.
        std::map<std::size_t, std::size_t> places;
        for (const std::size_t entry : sample) {
            for (const std::size_t edit : outline.entries[entry].shares) {
                places.emplace(edit, 0);
            }
        }
        for (auto& [edit, place] : places) {
            place = visit["shared"].size();
            visit["shared"].push_back(
                {{"diff", diff_for(outline.shared[edit].example, diff_bytes_)},
                 {"pages", outline.shared[edit].pages.size()},
                 {"minor", weight == Weight::minor}});
        }

        const StringSet sites(digest.sites.begin(), digest.sites.end());
        for (const std::size_t entry : sample) {
            Json change = change_for(outline.entries[entry], sites);
            if (weight == Weight::minor) {
                change["minor"] = true;
                change["beside_major"] = !outline.entries[entry].change->is_folded;
            }
            for (const std::size_t edit : outline.entries[entry].shares) {
                change["shares"].push_back(places.at(edit));
            }
            visit["changes"].push_back(std::move(change));
        }
    }

    Json change_for(const Outline::Entry& entry, const StringSet& sites) {
        const PageChange& change = *entry.change;
        Json json = {{"url", wording::line(change.url, longest_url)},
                     {"site", site_of(change.url, sites)},
                     {"kind", name_of(change.kind)},
                     {"title", wording::line(change.title, longest_text)}};
        if (!change.moved_to.empty()) {
            json["moved_to"] = wording::line(change.moved_to, longest_url);
        }
        if (!change.diff.empty() && !entry.is_covered()) {
            json["diff"] = diff_for(entry.own, diff_bytes_);
            if (change.previous_at) {
                json["previous_at"] = format_time(*change.previous_at);
            }
        }
        return json;
    }

    std::size_t changes_left_ = VisitHistory::most_changes;
    std::size_t problems_left_ = most_problems;
    Bytes diff_bytes_;
};

}  // namespace

std::string diff_as_json(std::string_view unified) {
    Bytes written;
    return json_text(diff_for(diff::parse_unified(unified).value_or(diff::Diff{}), written));
}

std::string render_changes_page(const VisitHistory& history) {
    const std::string title = wording::history_title(history.visits);
    const std::size_t shown = std::min(history.visits.size(), VisitHistory::most_visits);
    Json timeline = {
        {"heading", title},
        {"visits", Json::array()},
        {"earlier_visits", history.earlier_visits + (history.visits.size() - shown)},
    };
    VisitWriter writer;
    for (std::size_t i = 0; i < shown; ++i) {
        timeline["visits"].push_back(writer.visit_for(history.visits[i]));
    }
    for (std::size_t i = 0; i < shown; ++i) {
        writer.add_minor_edits(timeline["visits"][i], history.visits[i]);
    }
    return render_page({.title = title,
                        .body = embedded::changes_body_html,
                        .style = embedded::changes_css,
                        .script = embedded::changes_js,
                        .json = json_text(timeline)});
}

}  // namespace amble
