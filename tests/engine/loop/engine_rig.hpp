#pragma once

#include <gmock/gmock.h>

#include "engine/gate/profiles.hpp"
#include "engine/loop/engine.hpp"
#include "support/files.hpp"
#include "support/site.hpp"

namespace amble::test {

/// An engine in the test's own process, with a site and a job that the test steers.
class EngineRig : public testing::Test, public Job, Observer {
protected:
    /// Made by the first call, so a test can change `settings` before.
    Engine& engine() {
        return engine_ ? *engine_
                       : engine_.emplace(settings, *workspace, static_cast<Observer&>(*this));
    }
    RunTotals run() { return engine().run(*this, interrupt); }
    Url url(std::string_view path) const { return Url::parse(site.url(path)).value(); }

    void refill(SiteId id) override { on_refill(id); }
    void count(Progress& /*progress*/) const override {}
    bool is_busy() const override { return busy; }

    Site site;
    TempDir folder;
    std::unique_ptr<Workspace> workspace = Workspace::open_for_job(folder.path() / "w", "crawl");
    Settings settings = settings_for(site);
    std::atomic<bool> interrupt = false;
    std::function<void(SiteId)> on_refill = [](SiteId) {};
    bool busy = false;
    std::vector<std::string> warnings;

private:
    static Settings settings_for(const Site& site) {
        Start start = Start::parse(site.url("/")).value();
        start.is_named = true;
        const Policy quick = profiles::own(profiles::site);
        return read_settings(Config(), {{"own", quick, quick}}, {start});
    }

    void progress(const Progress& /*progress*/) override {}
    void warn(std::string_view message) override { warnings.emplace_back(message); }

    std::optional<Engine> engine_;
};

}  // namespace amble::test
