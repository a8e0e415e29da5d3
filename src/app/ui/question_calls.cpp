// Questions to a workspace: search, verify and why.

#include "app/ui/calls.hpp"
#include "base/text.hpp"
#include "results/search/search.hpp"
#include "tools/why/answer.hpp"

namespace amble::ui {
namespace {

/// Empty if that job never requested it.
std::string requests_in(const Path& folder, const why::Question& question) {
    try {
        const why::Answer answer = why::answer(*Workspace::open_to_read(folder), question);
        return answer.request_count > 0 ? to_text(answer) : "";
    } catch (const Failure& failure) {
        return "Its log cannot be read: " + failure.error().cause;
    }
}

}  // namespace

Json search_text(const Call& call) {
    const search::Request request{.query = call.text("words"),
                                  .limit = rows_at_once,
                                  .offset = call.input.value("offset", std::uint64_t{0}),
                                  .most_indexing = 3s};
    Json rows = Json::array();
    const search::Outcome outcome =
        search::find(call.folder(), request, [&rows](const search::Hit& hit) {
            rows.push_back({{"url", hit.url}, {"title", hit.title}, {"snippet", hit.snippet}});
        });
    return {{"rows", rows},
            {"more", request.offset + rows.size() < outcome.matches},
            {"matches", outcome.matches},
            {"indexed", outcome.indexed},
            {"is_current", outcome.is_current}};
}

Json verify_conduct(const Call& call) {
    const process::Output output = call.context.directory.run({"verify", "--json", call.flag()});
    // A breach, or a log that cannot be checked in full, still has its findings printed.
    const std::string findings = output.text();
    if (findings.empty()) {
        throw Failure(process::error_of(output.status, output.err));
    }
    return Json::parse(findings);
}

Json explain_why(const Call& call) {
    const WorkspaceDirectory& directory = call.context.directory;
    const std::string subject = printable(trim(call.text("subject")));
    const process::Output output = directory.run({"why", call.flag(), "--", subject});
    output.require(1);
    // The site's owner does not care which job it was.
    const why::Question question{or_throw(why::Subject::parse(subject))};
    Json others = Json::array();
    for (const std::string& name : directory.names()) {
        if (const std::string text =
                name == call.text("job") ? "" : requests_in(directory.place_for(name), question);
            !text.empty()) {
            others.push_back({{"job", name}, {"text", text}});
        }
    }
    return {{"text", output.text()}, {"others", others}};
}

}  // namespace amble::ui
