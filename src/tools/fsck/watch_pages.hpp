#pragma once

#include "engine/loop/engine.hpp"
#include "jobs/watch/page_update.hpp"
#include "tools/fsck/exchange.hpp"

namespace amble::fsck {

/// Turns the archived replies for watched pages into their states, versions and changes again.
class WatchPages {
public:
    /// Where an exchange belongs.
    struct Setting {
        VisitId visit;
        watch::SourceId source;
        const watch::PageFilter& filter;
        /// The state of a page that is new, if its notes do not say.
        watch::PageState first_state;
    };

    WatchPages(Engine& engine, const Catalog& catalog);

    void take(const Exchange& exchange, const Setting& setting);
    /// Ends the pages whose last redirect was not followed.
    void end_run();

private:
    struct Detour {
        watch::PageUpdate update;
        Url target;
    };

    watch::PageUpdate update_for(const Exchange& exchange, const Setting& setting);
    watch::WatchedPage find_or_add(const std::string& url, const Setting& setting);
    void conclude(watch::PageUpdate& update, const Exchange& exchange, std::string title,
                  const watch::PageFilter& filter);
    void save_row(const Exchange& exchange, const watch::WatchedPage& page,
                  const std::string& title);

    Engine& engine_;
    sql::Database& database_;
    const Catalog& catalog_;
    /// By the URL of the page.
    std::map<std::string, Detour> detours_;
};

}  // namespace amble::fsck
