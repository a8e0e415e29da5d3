#pragma once

#include <map>

#include "engine/loop/run_context.hpp"
#include "jobs/replay/exchange.hpp"
#include "jobs/watch/page_recorder.hpp"

namespace amble::watch {

/// Turns the archived replies for watched pages into their states, versions and changes again.
class PageReplay {
public:
    /// Where an exchange belongs.
    struct Setting {
        VisitId visit;
        SourceId source;
        const std::string& site;
        const PageFilter& filter;
        /// The state of a page that is new, if its notes do not say.
        PageState first_state;
    };

    explicit PageReplay(RunContext& run) : run_(run), database_(run.database()) {}

    void take(Exchange& exchange, const Setting& setting);
    /// Ends the pages whose last redirect was not followed.
    void end_run();

private:
    struct Detour {
        PageRecorder recorder;
        Url target;
    };

    PageRecorder recorder_for(const Exchange& exchange, const Setting& setting);
    WatchedPage find_or_add(const std::string& url, Origin origin, const Setting& setting);

    RunContext& run_;
    sql::Database& database_;
    /// By the URL of the page.
    std::map<std::string, Detour> detours_;
};

}  // namespace amble::watch
