#include "results/gaps/gaps.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "engine/store/page_rows.hpp"

namespace amble {
namespace {

struct GapWording {
    GapCause cause;
    std::string_view kind;
    std::string_view words;
    std::string_view remedy;
    std::string_view settings{};
    std::string_view inquiry{};
};

/// In the order shown.
constexpr auto gap_wordings = std::to_array<GapWording>({
    {GapCause::failed, "failed", "failed", "run it again with --retry-failed", "retry-failed"},
    {GapCause::unreachable, "failed", "not requested, since the site was left or gave no answer",
     "run it again when the site answers"},
    {GapCause::unread_sitemap, "failed", "a sitemap that could not be read in full", "run it again",
     "", "`amble sitemap URL` says what is wrong"},
    {GapCause::rendering_failed, "failed", "the browser crashed on it, or ran out of time",
     "run it again with --retry-failed and a longer --timeout", "retry-failed timeout=2m"},
    {GapCause::empty_shell, "needs-rendering", "empty until its scripts have run",
     "run it again with --render", "render"},
    {GapCause::too_large, "truncated", "cut at the cap on size",
     "run it again with a higher --max-body", "max-body=1GB"},
    {GapCause::broke_off, "truncated", "broke off, or came too slowly",
     "run it again with --retry-failed and a longer --timeout", "retry-failed timeout=2m"},
    {GapCause::endless_scroll, "truncated", "went on growing as it was scrolled",
     "if it links to more, give those pages as starts, or a --sitemap of them"},
    {GapCause::too_many_links, "truncated", "too many links to read them all",
     "give the pages that it lists as --seeds, or a --sitemap of them"},
    {GapCause::nofollow, "nofollow", "reached only by links marked nofollow",
     "run it again with --follow-nofollow", "follow-nofollow"},
    {GapCause::file_type, "file-type", "archives, installers, audio or video",
     "run it again with --files all, or a list such as --files zip,mp3", "files=all"},
    {GapCause::not_html, "file-type", "not HTML, which is all that this crawl takes",
     "run it again with --files all, or a list such as --files pdf,docx", "files=all"},
    {GapCause::trap, "trap", "in traps, or like others that only repeated the site",
     "run it again with a higher --trap-limit", "trap-limit=500"},
    {GapCause::query, "query", "with a query", "run it again with --queries", "queries"},
    {GapCause::disallowed, "disallowed", "disallowed by robots.txt",
     "ask the site's owner to allow them", "", "`amble robots URL` shows the rule"},
    {GapCause::private_address, "private-address", "on addresses that are not public",
     "run it again with --allow-net and their range"},
    {GapCause::too_long, "too-long", "longer than 8,000 characters",
     "give those that you need as starts"},
});

/// What a page's `shortfall` means, by its number.
GapCause cause_of(Shortfall shortfall, bool is_asset) {
    const std::array causes{GapCause::none,
                            GapCause::empty_shell,
                            GapCause::rendering_failed,
                            GapCause::endless_scroll,
                            GapCause::too_many_links,
                            is_asset ? GapCause::file_type : GapCause::not_html};
    return causes.at(static_cast<std::size_t>(shortfall));
}

class GapCounter {
public:
    explicit GapCounter(sql::Connection& database) : database_(database) {}

    void count_rows() {
        database_.each_row(
            "SELECT count(*), min(url), has_failed, is_cut, has_error, shortfall, is_asset FROM ("
            "  SELECT url, shortfall, is_asset, error IS NOT NULL AS has_error, "
            "    truncated AND status < 300 AS is_cut, "
            "    status IS NULL OR bot_check OR (status NOT IN (404, 410) AND "
            "      (error IS NOT NULL OR (status >= 300 AND redirect_to IS NULL))) AS has_failed "
            "  FROM amble.pages WHERE NOT withheld) states "
            "WHERE has_failed OR is_cut OR shortfall > 0 GROUP BY 3, 4, 5, 6, 7",
            [this](const sql::Row& row) {
                GapCause cause = cause_of(row.get<Shortfall>(5), row.get<bool>(6));
                if (row.get<bool>(3)) {
                    cause = row.get<bool>(4) ? GapCause::broke_off : GapCause::too_large;
                } else if (row.get<bool>(2)) {
                    cause = GapCause::failed;
                }
                add(cause, row);
            });
    }

    void count_skipped() {
        database_.each_row(
            "SELECT CAST(sum(stands_for) AS bigint), min(url), cause FROM amble.skipped_urls s "
            "WHERE NOT EXISTS (SELECT 1 FROM amble.pages p "
            "  WHERE p.key = s.key AND p.fetched_at >= s.noted_at) GROUP BY cause",
            [this](const sql::Row& row) { add(row.get<GapCause>(2), row); });
    }

    /// A site that is left is asked for no more of its queue, so `skipped_urls` has only examples.
    void count_left_sites() {
        found_[GapCause::unreachable].count = 0;
        database_.each_row(
            "SELECT CAST(sum(queued) AS bigint), min(name) FROM amble.sites "
            "WHERE reason IS NOT NULL AND queued > 0",
            [this](const sql::Row& row) { add(GapCause::unreachable, row); });
    }

    std::vector<Gap> gaps() {
        std::vector<Gap> all;
        for (const GapWording& wording : gap_wordings) {
            if (const Gap& gap = found_[wording.cause]; gap.count > 0) {
                all.push_back({wording.kind, gap.count, gap.example, wording.words, wording.remedy,
                               wording.settings, wording.inquiry});
            }
        }
        return all;
    }

private:
    /// The row starts with a count and an example.
    void add(GapCause cause, const sql::Row& row) {
        Gap& gap = found_[cause];
        gap.count += row.get<std::uint64_t>(0);
        if (gap.example.empty()) {
            gap.example = row.get<std::string>(1);
        }
    }

    sql::Connection& database_;
    std::map<GapCause, Gap> found_;
};

}  // namespace

std::string Gap::advice() const {
    return inquiry.empty() ? std::string(remedy) : fmt::format("{}; {}", remedy, inquiry);
}

std::vector<Gap> find_gaps(sql::Connection& database) {
    GapCounter counter(database);
    counter.count_rows();
    counter.count_skipped();
    counter.count_left_sites();
    return counter.gaps();
}

}  // namespace amble
