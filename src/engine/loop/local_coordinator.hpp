#pragma once

#include "engine/loop/coordinator.hpp"
#include "engine/loop/run_context.hpp"
#include "engine/loop/sites.hpp"

namespace amble {

/// The coordinator of a job that one process runs: its workspace is all there is, and the
/// workspace's lock is its lease.
class LocalCoordinator final : public Coordinator {
public:
    explicit LocalCoordinator(Workspace& workspace) : workspace_(workspace) {}

    bool may_send_to(SiteId /*site*/) override { return true; }
    bool may_use(AddressKey /*address*/) override { return true; }
    void note_sent(SiteId /*site*/, AddressKey /*address*/) override {}

    Workspace& workspace() override { return workspace_; }
    bool holds_whole_job() const override { return true; }
    PageQuota& page_quota() override { return quota_; }

    std::optional<SiteId> site_of(std::string_view host) override { return sites_->id_of(host); }
    bool may_work(SiteId /*site*/) const override { return true; }
    void note_queued(SiteId /*site*/, const Provenance& /*provenance*/,
                     std::span<const std::string_view> /*urls*/,
                     const Frontier& /*frontier*/) override {}
    void pass_on(const Url& /*url*/, const Provenance& /*provenance*/) override {}
    void note_landing(std::string_view /*host*/) override {}

    /// For one that has no engine.
    void begin(RunContext& run);
    void begin(Engine& engine, Gate& gate) override;
    void note_address(SiteId /*site*/, AddressKey /*address*/) override {}
    void set_offline(bool /*is_offline*/) override {}
    bool stands_aside() const override { return false; }
    bool take_news(bool /*is_idle*/) override { return false; }
    void before_waiting() override {}
    Duration lease_left() const override { return Duration::max(); }
    bool has_room() const override { return true; }
    void committed(bool /*is_last*/) override {}
    bool is_done() const override { return true; }

private:
    Workspace& workspace_;
    Sites* sites_ = nullptr;
    PageQuota quota_;
};

}  // namespace amble
