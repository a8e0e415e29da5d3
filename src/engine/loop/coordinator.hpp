#pragma once

#include <span>

#include "engine/gate/permits.hpp"
#include "engine/store/frontier.hpp"
#include "engine/store/workspace.hpp"
#include "formats/url/url.hpp"

namespace amble {

class Engine;
class Gate;

/// The rows of `pages`, as `--max-pages` counts them.
struct PageQuota {
    /// Of the whole job.
    std::uint64_t pages = 0;
    /// How many more this process may add. Nothing if there is no limit.
    std::optional<std::uint64_t> room;
    /// Of that room.
    std::uint64_t reserved = 0;
    /// By this run.
    std::uint64_t spent = 0;
};

/// The one seam between the engine and where its job is kept: SQLite for one process, or PostgreSQL
/// for many. A job writes its rows to a workspace either way. The coordinator says which sites are
/// this process's to work on, and sees that what is committed is there for whoever has them next.
class Coordinator : public Permits {
public:
    virtual Workspace& workspace() = 0;
    /// If not, the job starts with nothing, and is handed its sites as they come.
    virtual bool holds_whole_job() const = 0;
    virtual PageQuota& page_quota() = 0;

    /// Nothing if the host's queue is another process's.
    virtual std::optional<SiteId> site_of(std::string_view host) = 0;
    /// Whether requests may be made for the site's sake.
    virtual bool may_work(SiteId site) const = 0;
    /// The URLs are about to be added to `frontier`, which is the workspace's.
    virtual void note_queued(SiteId site, const Provenance& provenance,
                             std::span<const std::string_view> urls, const Frontier& frontier) = 0;
    /// For a URL whose host `site_of` does not give.
    virtual void pass_on(const Url& url, const Provenance& provenance) = 0;
    /// A start URL has led to the host.
    virtual void note_landing(std::string_view host) = 0;

    // The rest is for the engine.
    virtual void begin(Engine& engine, Gate& gate) = 0;
    virtual void note_address(SiteId site, AddressKey address) = 0;
    /// This process's network or resolver is gone, or is back.
    virtual void set_offline(bool is_offline) = 0;
    /// Whether it leaves the job's sites to other processes for that reason.
    virtual bool stands_aside() const = 0;
    /// Call it before each round of the gate's decisions. True if there is news to commit.
    virtual bool take_news(bool is_idle) = 0;
    /// The engine has done what it can for now.
    virtual void before_waiting() = 0;
    /// For how long requests may be open, as things stand. Once it is 0, it stays so.
    virtual Duration lease_left() const = 0;
    /// Whether it can take more results.
    virtual bool has_room() const = 0;
    /// The workspace has committed. After the last time, no request is open or will be.
    virtual void committed(bool is_last) = 0;
    /// Whether no more work can come, now that the engine has none.
    virtual bool is_done() const = 0;
};

}  // namespace amble
