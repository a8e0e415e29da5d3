// What only one kind of job has: a crawl's gaps, a watch's channels, an audit's comparisons.

#include <fmt/core.h>

#include "app/ui/calls.hpp"
#include "app/ui/fields.hpp"
#include "app/ui/files.hpp"
#include "app/ui/user_unit.hpp"
#include "base/text.hpp"
#include "engine/store/audit_rows.hpp"
#include "engine/store/workspace_files.hpp"
#include "formats/url/percent.hpp"
#include "jobs/watch/recipients.hpp"
#include "results/gaps/gaps.hpp"

namespace amble::ui {
namespace {

/// 0 for another kind of job, and for a workspace that cannot be read.
std::size_t count_audits(const Path& folder) {
    try {
        return load_audits(Workspace::open_to_read(folder)->database()).size();
    } catch (const Failure&) {
        return 0;
    }
}

std::string file_url(const Path& path) {
    std::string url = "file://";
    append_percent_encoded(url, path.string(), encode_set::path.with("%"));
    return url;
}

}  // namespace

Json list_gaps(const Call& call) {
    Json gaps = Json::array();
    for (const Gap& gap : find_gaps(call.open()->database())) {
        gaps.push_back({{"kind", gap.kind},
                        {"count", gap.count},
                        {"example", printable(gap.example)},
                        {"words", gap.words},
                        {"remedy", with_labels(std::string(gap.remedy), job_of_kind("crawl"))},
                        {"settings", gap.settings}});
    }
    return gaps;
}

Json describe_channels(const Call& call) {
    const auto workspace = call.open();
    std::map<std::string, std::uint64_t> kinds;
    if (const auto visit = watch::latest_visit(workspace->database())) {
        for (const watch::Recipient& recipient : watch::recipients_of({}, visit->channels, {})) {
            ++kinds[std::string(recipient.kind())];
        }
    }
    const Path feed = workspace->folder() / workspace_file::changes_feed;
    return {{"kinds", kinds},
            {"unsent", workspace->database().value<std::uint64_t>("SELECT count(*) FROM outbox")},
            {"feed", exists(feed) ? file_url(feed) : ""},
            {"feed_link", call.context.guard.link_to(feed_path, call.text("job"))},
            {"has_unit", has_user_unit(workspace->folder())}};
}

Json list_comparisons(const Call& call) {
    const WorkspaceDirectory& directory = call.context.directory;
    const std::string own = call.text("job");
    Json comparisons = Json::array();
    for (const std::string& name :
         count_audits(call.folder()) > 0 ? directory.names() : std::vector<std::string>()) {
        if (count_audits(directory.place_for(name)) > (name == own ? 1U : 0U)) {
            const std::string title = title_in(directory.place_for(name));
            const std::string jobs = name == own ? own : fmt::format("{}/{}", name, own);
            comparisons.push_back({{"label", title.empty() ? name : title},
                                   {"is_own", name == own},
                                   {"link", call.context.guard.link_to(comparison_path, jobs)}});
        }
    }
    return comparisons;
}

}  // namespace amble::ui
