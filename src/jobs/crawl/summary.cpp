#include "jobs/crawl/summary.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "engine/store/workspace_files.hpp"

namespace amble::crawl {
namespace {

constexpr std::size_t most_traps_listed = 25;

using Lines = std::vector<std::string>;

void add_section(std::string& text, std::string_view heading, Lines lines,
                 std::size_t most_listed = 8) {
    if (lines.size() > most_listed + 1) {
        const std::size_t more = lines.size() - most_listed;
        lines.resize(most_listed);
        lines.push_back(fmt::format("and {} more", format_count(more)));
    }
    for (const std::string& line : lines) {
        text += fmt::format("  {:<11}{}\n", std::exchange(heading, ""), printable(line));
    }
}

std::string how_it_ended(const Summary& summary) {
    if (summary.run.ending == Ending::at_max_disk) {
        return "reached --max-disk";
    }
    if (summary.run.ending == Ending::offline) {
        return "could wait no longer for the network";
    }
    if (summary.run.ending != Ending::finished) {
        return summary.run.ending == Ending::interrupted ? "was interrupted" : "reached --max-time";
    }
    if (!summary.failure.empty()) {
        return "could not be done";
    }
    if (summary.limit != Limit::none) {
        return fmt::format("reached --{}", flag_of(summary.limit));
    }
    if (summary.queued > 0) {
        return "has done what it can for now";
    }
    return summary.is_complete() ? "is complete" : "has ended, with gaps,";
}

Lines successes(const Summary& summary) {
    const Tally& tally = summary.tally;
    Lines lines{counted(tally.archived, "page")};
    if (tally.archived > 0) {
        lines.back() += fmt::format(", {} on average", format_bytes(summary.average_page_size()));
    }
    if (tally.repeats > 0) {
        lines.back() +=
            fmt::format("; {} the same as another, and stored once", format_count(tally.repeats));
    }
    if (tally.unchanged > 0) {
        lines.push_back(counted(tally.unchanged, "URL") + " unchanged since the last visit");
    }
    if (tally.documents > 0) {
        lines.push_back(counted(tally.documents, "linked file"));
    }
    if (tally.assets > 0) {
        lines.push_back(counted(tally.assets, "embedded file"));
    }
    if (tally.redirects > 0) {
        lines.push_back(counted(tally.redirects, "redirect"));
    }
    return lines;
}

Lines change_lines(const Summary& summary) {
    if (!summary.changes) {
        return {};
    }
    const auto& [added, changed, minor, gone, moved] = *summary.changes;
    const std::string of_changed =
        minor > 0 ? fmt::format(" ({} only outside the main text)", format_count(minor)) : "";
    const bool has_read_all = summary.run.ending == Ending::finished && summary.failure.empty() &&
                              summary.left.empty() && !summary.tally.any_may_yet_succeed;
    return {fmt::format("{} added, {} changed{}, {} gone{}{}", format_count(added),
                        format_count(changed), of_changed, format_count(gone),
                        moved > 0 ? fmt::format(", {} moved", format_count(moved)) : "",
                        has_read_all ? "" : ", among those that were read")};
}

Lines gap_lines(const Summary& summary) {
    Lines lines;
    for (const Gap& gap : summary.gaps) {
        lines.push_back(fmt::format("{}: {}, such as {}", counted(gap.count, "URL"), gap.words,
                                    shortened(gap.example, 150)));
        lines.push_back(fmt::format("  to mend that, {}", gap.advice()));
    }
    return lines;
}

Lines failures(const Tally& tally) {
    std::vector<std::pair<std::string, std::uint64_t>> causes(tally.failures.begin(),
                                                              tally.failures.end());
    std::ranges::stable_sort(causes, std::greater(),
                             [](const auto& cause) { return cause.second; });
    Lines lines;
    for (const auto& [cause, count] : causes) {
        lines.push_back(fmt::format("{}: {}", counted(count, "URL"), cause));
    }
    return lines;
}

Lines skipped(const Tally& tally) {
    Lines lines;
    for (const SkipName& name : skip_names) {
        if (const auto found = tally.skipped.find(name.reason);
            found != tally.skipped.end() && found->second > 0 &&
            gap_for(name.reason, true) == GapCause::none) {
            lines.push_back(fmt::format("{}: {}", counted(found->second, "URL"), name.words));
        }
    }
    return lines;
}

Lines left_sites(const Summary& summary) {
    Lines lines;
    for (const LeftSite& site : summary.left) {
        lines.push_back(site.reason.starts_with(site.name)
                            ? site.reason
                            : fmt::format("{}: {}", site.name, site.reason));
    }
    return lines;
}

Lines trap_lines(const Summary& summary) {
    Lines lines;
    for (const traps::Trap& trap : summary.traps) {
        lines.push_back(fmt::format("{}: {}, such as {}", shortened(trap.pattern, 100),
                                    traps::words_for(trap.kind), shortened(trap.example, 150)));
    }
    return lines;
}

Lines mirror_lines(const Summary& summary) {
    Lines lines;
    for (const traps::Mirror& mirror : summary.mirrors) {
        lines.push_back(fmt::format("{} is another name for {}", mirror.origin, mirror.original));
    }
    return lines;
}

Lines next_steps(const Summary& summary) {
    Lines lines;
    if (summary.run.ending == Ending::finished && summary.limit != Limit::none) {
        lines.push_back(
            fmt::format("to go on, run it again with a higher --{}", flag_of(summary.limit)));
    } else if (summary.run.ending == Ending::at_max_disk) {
        lines.emplace_back("to go on, run it again with a higher --max-disk");
    } else if (summary.queued > 0) {
        lines.emplace_back("to go on, run the same command again");
    }
    if (!summary.cluster.empty()) {
        lines.push_back(fmt::format("amble export pages --cluster {}", for_shell(summary.cluster)));
        return lines;
    }
    const std::string dir = for_shell(summary.workspace.string());
    lines.push_back(
        fmt::format("amble export {} --dir {}", summary.pages > 0 ? "pages" : "requests", dir));
    if (summary.changes) {
        lines.push_back(fmt::format("amble export changes --dir {}", dir));
    }
    if (summary.pages > 0) {
        lines.push_back(fmt::format("amble report --dir {}", dir));
    }
    return lines;
}

using Json = nlohmann::ordered_json;

Json gaps_json(const std::vector<Gap>& gaps) {
    Json all = Json::array();
    for (const Gap& gap : gaps) {
        all.push_back({{"kind", gap.kind},
                       {"count", gap.count},
                       {"example", gap.example},
                       {"remedy", gap.advice()},
                       {"detail", gap.words}});
    }
    return all;
}

Json changes_json(const std::optional<ChangeCounts>& changes) {
    if (!changes) {
        return nullptr;
    }
    return {{"added", changes->added},
            {"changed", changes->changed},
            {"minor", changes->minor},
            {"gone", changes->gone},
            {"moved", changes->moved}};
}

std::string ending_of(const Summary& summary) {
    if (summary.run.ending == Ending::at_max_disk) {
        return "max_disk";
    }
    if (summary.run.ending == Ending::offline) {
        return "offline";
    }
    if (summary.run.ending != Ending::finished) {
        return summary.run.ending == Ending::interrupted ? "interrupted" : "max_time";
    }
    if (!summary.failure.empty()) {
        return "failed";
    }
    if (summary.limit != Limit::none) {
        std::string name(flag_of(summary.limit));
        std::ranges::replace(name, '-', '_');
        return name;
    }
    return "done";
}

}  // namespace

void Summary::take_findings(sql::Connection& database, bool is_refresh) {
    gaps = find_gaps(database);
    if (is_refresh) {
        changes = count_changes(database);
    }
}

bool Summary::is_complete() const {
    return run.ending == Ending::finished && failure.empty() && limit == Limit::none &&
           queued == 0 && gaps.empty() && login_warnings.empty();
}

std::string_view flag_of(Limit limit) {
    constexpr auto flags =
        std::to_array<std::string_view>({"", "max-depth", "max-pages-per-site", "max-pages"});
    return flags.at(static_cast<std::size_t>(limit));
}

std::string to_text(const Summary& summary) {
    std::string text = fmt::format("The crawl {} after {}.\n", how_it_ended(summary),
                                   format_duration(summary.run.elapsed));
    add_section(text, "Archived", successes(summary));
    add_section(text, "Changes", change_lines(summary));
    add_section(text, "Failed", failures(summary.tally));
    add_section(text, "Skipped", skipped(summary.tally), skip_names.size());
    add_section(text, "Gaps", gap_lines(summary), 2 * summary.gaps.size());
    add_section(text, "Traps", trap_lines(summary), most_traps_listed);
    add_section(text, "Mirrors", mirror_lines(summary));
    add_section(text, "Login", summary.login_warnings);
    add_section(text, "Left", left_sites(summary));
    add_section(text, "Received",
                {fmt::format("{} in {}", format_bytes(summary.run.received),
                             counted(summary.run.requests, "request"))});
    add_section(
        text, "In all",
        {fmt::format("{} requested, {} queued, {} of WARC in {}", counted(summary.pages, "page"),
                     format_count(summary.queued), format_bytes(summary.archive_size),
                     (summary.workspace / workspace_file::archives).string())});
    add_section(text, "Next", next_steps(summary));
    return text;
}

std::string to_json(const Summary& summary) {
    const Tally& tally = summary.tally;
    Json skipped = Json::object();
    for (const SkipName& name : skip_names) {
        const auto found = tally.skipped.find(name.reason);
        skipped[name.id] = found == tally.skipped.end() ? 0 : found->second;
    }
    Json left = Json::array();
    for (const LeftSite& site : summary.left) {
        left.push_back({{"site", site.name}, {"reason", site.reason}});
    }
    Json active_traps = Json::array();
    for (const traps::Trap& trap : summary.traps) {
        active_traps.push_back({{"kind", traps::id_of(trap.kind)},
                                {"pattern", trap.pattern},
                                {"example", trap.example},
                                {"skipped", trap.dropped}});
    }
    Json found = Json::array();
    for (const traps::Mirror& mirror : summary.mirrors) {
        found.push_back({{"mirror", mirror.origin}, {"of", mirror.original}});
    }
    const Json json{
        {"schema", 1},
        {"job", "crawl"},
        {"ending", ending_of(summary)},
        {"complete", summary.is_complete()},
        {"error", summary.failure.empty() ? Json() : Json(summary.failure)},
        {"workspace", summary.workspace.string()},
        {"seconds", to_seconds(summary.run.elapsed)},
        {"requests", summary.run.requests},
        {"bytes", summary.run.received.count},
        {"archived", tally.archived},
        {"average_page_bytes", summary.average_page_size().count},
        {"truncated", tally.truncated},
        {"repeats", tally.repeats},
        {"unchanged", tally.unchanged},
        {"documents", tally.documents},
        {"assets", tally.assets},
        {"redirects", tally.redirects},
        {"not_html", tally.not_pages},
        {"failed", tally.failed()},
        {"failures", tally.failures},
        {"skipped", skipped},
        {"gaps", gaps_json(summary.gaps)},
        {"changes", changes_json(summary.changes)},
        {"login_warnings", summary.login_warnings},
        {"left", left},
        {"traps", active_traps},
        {"mirrors", found},
        {"pages", summary.pages},
        {"queued", summary.queued},
        {"sites", summary.sites},
        {"warc_bytes", summary.archive_size.count},
    };
    return ascii_json_text(json);
}

}  // namespace amble::crawl
