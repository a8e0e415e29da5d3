#include "results/dead_links/recheck_summary.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "base/text.hpp"

namespace amble {

std::string to_text(const RecheckSummary& summary) {
    if (summary.links == 0) {
        return "There are no dead links to ask for again.\n";
    }
    std::string text =
        fmt::format("Rechecked {} of {} in {}.\n", format_count(summary.answered()),
                    counted(summary.links, "link"), format_duration(summary.run.elapsed));
    const auto add = [&text](std::uint64_t count, std::string_view words) {
        text += count == 0 ? "" : fmt::format("{:>9}  {}\n", format_count(count), words);
    };
    add(summary.still_dead, "still dead");
    add(summary.alive, "alive again");
    add(summary.moved, "redirected now");
    add(summary.unclear, "refused or down: no longer listed, and asked for again next time");
    add(summary.refused, "not asked for: " + printable(summary.first_refusal));
    add(summary.lacking_credentials,
        "not asked for: give the job's --header or --basic-auth again");
    add(summary.links - summary.answered() - summary.refused - summary.lacking_credentials,
        "not reached: the next recheck starts with them");
    return text + "`amble export dead-links` lists what is dead.\n";
}

std::string to_json(const RecheckSummary& summary) {
    const Ending ending = summary.run.ending;
    const std::string_view cut_by = ending == Ending::out_of_time ? "max_time" : "interrupted";
    return ascii_json_text(
        nlohmann::ordered_json{{"schema", 1},
                               {"job", "recheck"},
                               {"ending", ending == Ending::finished ? "done" : cut_by},
                               {"seconds", to_seconds(summary.run.elapsed)},
                               {"requests", summary.run.requests},
                               {"links", summary.links},
                               {"still_dead", summary.still_dead},
                               {"alive", summary.alive},
                               {"moved", summary.moved},
                               {"unclear", summary.unclear},
                               {"not_asked", summary.links - summary.answered()}});
}

}  // namespace amble
