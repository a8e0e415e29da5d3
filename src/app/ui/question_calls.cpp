// Questions to a workspace: search, verify and why.

#include "app/ui/calls.hpp"
#include "base/text.hpp"
#include "results/search/search.hpp"

namespace amble::ui {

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
    const process::Output output = call.context.directory.run(
        {"why", call.flag(), "--", printable(trim(call.text("subject")))});
    output.require(1);
    return {{"text", output.text()}};
}

}  // namespace amble::ui
