#include "jobs/watch/ranking.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "engine/store/page_rows.hpp"
#include "jobs/watch/digest/evidence.hpp"

namespace amble::watch {
namespace {

/// How far back a line's flips count.
constexpr Duration flips_are_remembered = std::chrono::days(30);

using Hashes = std::unordered_set<std::uint64_t>;

std::uint64_t mixed(std::uint64_t a, std::uint64_t b) {
    return (a * 0x9e3779b97f4a7c15U) + b;
}

/// The same for the same edit anywhere on a site.
std::uint64_t edit_key(const PageChange& change, const Clue& clue) {
    return mixed(mixed(hash64(change.site), clue.text), clue.is_added ? 1 : 0);
}

/// The same for a line of one page, whether it comes or goes, or for the place of a margin's line.
std::uint64_t flip_key(const PageChange& change, std::uint64_t line_or_place) {
    return mixed(hash64(change.url), line_or_place);
}

class Ranker {
public:
    explicit Ranker(const StringMap<VisitCounts>& reach) : reach_(reach) {}

    void take_present(const PageChange& change) {
        const Evidence evidence = Evidence::decode(change.evidence);
        if (evidence.has_content_edit ||
            std::ranges::count(evidence.clues, Clue::Kind::brief, &Clue::kind) > 0) {
            pages_with_news_.insert(key_of(change.url).value);
        }
        Hashes edits;
        for (const Clue& clue : evidence.clues) {
            if (clue.kind == Clue::Kind::noise) {
                continue;
            }
            edits.insert(edit_key(change, clue));
            if (!clue.is_minor()) {
                flips_.try_emplace(flip_key(change, clue.text));
                flips_.try_emplace(flip_key(change, clue.anchor));
            }
        }
        for (const std::uint64_t edit : edits) {
            ++edits_[edit].pages;
        }
        if (!edits.empty()) {
            now_ = std::max(now_, change.detected_at);
            since_ =
                std::min({since_, now_ - flips_are_remembered, change.previous_at.value_or(now_)});
        }
    }

    bool has_clues() const { return !edits_.empty(); }
    /// Earlier changes play no part.
    Time since() const { return since_; }

    void take_past(const PageChange& change) {
        Hashes flipped;
        for (const Clue& clue : Evidence::decode(change.evidence).clues) {
            if (const auto edit = edits_.find(edit_key(change, clue)); edit != edits_.end()) {
                Time& seen_at =
                    clue.is_minor() ? edit->second.as_template_at : edit->second.as_news_at;
                seen_at = std::max(seen_at, change.detected_at);
            }
            for (const std::uint64_t part : {clue.text, clue.anchor}) {
                if (part != 0 && now_ - change.detected_at < flips_are_remembered) {
                    flipped.insert(flip_key(change, part));
                }
            }
        }
        for (const std::uint64_t key : flipped) {
            if (const auto flips = flips_.find(key); flips != flips_.end()) {
                ++flips->second;
            }
        }
    }

    Evidence settled(const PageChange& change) const {
        Evidence evidence = Evidence::decode(change.evidence);
        const bool echoes_news = std::ranges::any_of(evidence.clues, [&](const Clue& clue) {
            return clue.kind == Clue::Kind::teaser && pages_with_news_.contains(clue.anchor);
        });
        Hashes still_teased;
        for (const Clue& clue : evidence.clues) {
            if (clue.kind == Clue::Kind::teaser && clue.is_added) {
                still_teased.insert(clue.anchor);
            }
        }
        for (Clue& clue : evidence.clues) {
            if (clue.kind != Clue::Kind::teaser) {
                clue.kind = kind_of(change, clue);
            } else if (pages_with_news_.contains(clue.anchor) ||
                       (echoes_news && !still_teased.contains(clue.anchor))) {
                // That page tells its own news, or has made way for one that does.
                clue.kind = Clue::Kind::noise;
            }
        }
        return evidence;
    }

private:
    struct Edit {
        /// In this visit.
        std::uint64_t pages = 0;
        /// When an earlier visit last found it.
        Time as_template_at = Time::min();
        Time as_news_at = Time::min();
    };

    Clue::Kind kind_of(const PageChange& change, const Clue& clue) const {
        using Kind = Clue::Kind;
        if (clue.kind == Kind::noise || clue.kind == Kind::told) {
            return clue.kind;
        }
        if (clue.kind == Kind::brief) {
            return flips_of(change, clue.text) >= 3 ? Kind::noise : clue.kind;
        }
        // If another page had the edit after this one was last read, it is the same event.
        const Edit& edit = edits_.at(edit_key(change, clue));
        const Time last_read = change.previous_at.value_or(Time::max());
        if (edit.as_template_at > last_read ||
            (edit.as_news_at > last_read && change.dating != Dating::new_date)) {
            return Kind::told;
        }
        if (clue.kind == Kind::frame || is_site_wide(change, edit)) {
            return Kind::frame;
        }
        const bool is_restless = flips_of(change, clue.text) >= 2 ||
                                 (clue.anchor != 0 && flips_of(change, clue.anchor) >= 3);
        return is_restless ? Kind::noise : clue.kind;
    }

    int flips_of(const PageChange& change, std::uint64_t part) const {
        return flips_.at(flip_key(change, part));
    }

    /// A few pages that the site itself says it has edited are no sample of all.
    bool is_site_wide(const PageChange& change, const Edit& edit) const {
        constexpr std::uint64_t a_whole_section = 10;
        const auto found = reach_.find(change.site);
        const VisitCounts reach = found == reach_.end() ? VisitCounts() : found->second;
        const bool is_redated = change.dating == Dating::new_date;
        return edit.pages >= std::clamp<std::uint64_t>(reach.listed, 2, 3) &&
               (2 * edit.pages >= (is_redated ? reach.listed : reach.fetched) ||
                (!is_redated && edit.pages >= a_whole_section));
    }

    const StringMap<VisitCounts>& reach_;
    std::unordered_map<std::uint64_t, Edit> edits_;
    /// In how many earlier changes each took part.
    std::unordered_map<std::uint64_t, int> flips_;
    Hashes pages_with_news_;
    Time now_;
    Time since_ = Time::max();
};

/// Without their diffs.
const sql::Table<PageChange> clued_changes("changes", [](sql::Columns& column, PageChange& change) {
    column("url", change.url);
    column("site", change.site);
    column("detected_at", change.detected_at);
    column("previous_at", change.previous_at);
    column("evidence", change.evidence);
    column("dating", change.dating);
});

}  // namespace

std::vector<Reranked> rank_changes(sql::Database& database, VisitId visit,
                                   const StringMap<VisitCounts>& reach) {
    Ranker ranker(reach);
    clued_changes.each(
        database, "SELECT {columns} FROM changes WHERE visit = $1",
        [&](const PageChange& change) { ranker.take_present(change); }, visit);
    std::vector<Reranked> reranked;
    if (!ranker.has_clues()) {
        return reranked;
    }
    clued_changes.each(
        database,
        "SELECT {columns} FROM changes WHERE evidence != '' AND visit IN "
        "(SELECT id FROM visits WHERE id < $1 AND ended_at >= $2)",
        [&](const PageChange& change) { ranker.take_past(change); }, visit, ranker.since());
    database.each_row(
        clued_changes.fill("SELECT id, {columns} FROM changes WHERE visit = $1"),
        [&](const sql::Row& row) {
            const PageChange change = clued_changes.read(row, 1);
            const Evidence evidence = ranker.settled(change);
            if (std::string encoded = evidence.encode(); encoded != change.evidence) {
                reranked.push_back({row.get<ChangeId>(0), evidence.weight(), std::move(encoded)});
            }
        },
        visit);
    save_ranks(database, reranked);
    return reranked;
}

void save_ranks(sql::Connection& database, const std::vector<Reranked>& changes) {
    for (const Reranked& one : changes) {
        database.run("UPDATE amble.changes SET weight = $2, evidence = $3 WHERE id = $1",
                     one.change, name_of(one.weight), one.evidence);
    }
}

}  // namespace amble::watch
