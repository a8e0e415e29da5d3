#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "engine/page/page_pipeline.hpp"
#include "jobs/audit/audit_settings.hpp"
#include "jobs/audit/backlog.hpp"
#include "jobs/audit/lab/lab.hpp"
#include "jobs/audit/page_records.hpp"
#include "jobs/audit/probes.hpp"
#include "jobs/audit/reading.hpp"
#include "jobs/audit/resumption.hpp"
#include "jobs/audit/sitemaps.hpp"
#include "jobs/audit/staging.hpp"
#include "jobs/audit/summary.hpp"

namespace amble::audit {

/// The job that reads a site into a `Model`.
///
/// A URL waits in the backlog until its site has room, and is then downloaded. The page pipeline
/// renders and examines it. The result is added to the model, and the URLs that it refers to go to
/// the backlog. A run that resumes an audit walks the site again, but reads from the archive.
/// When nothing is left to read, slow pages are timed again, and then the lab measures a sample.
class Audit final : public Job {
public:
    /// `staging` goes with `--robots-file`. The other arguments must outlive the audit.
    Audit(JobEnvironment& engine, const AuditSettings& settings, std::optional<Staging> staging);

    void refill(SiteId site) override;
    void count(Progress& progress) const override;

    /// Call it once, after the run: it ends the browser and completes the model. Throws `Failure`
    /// if `--robots-file` turned out not to be allowed.
    Tally finish(Ending ending);
    Model& model() { return model_; }
    /// Where the start URL led, or else the start URL.
    const Url& home() const { return home_ ? *home_ : model_.audit_context().start; }
    /// Counts the workspace's audits from 1.
    std::int64_t number() { return resumption_.audit_number(); }

private:
    class ReadTask;
    using Queue = Backlog::Queue;

    enum class Stage : std::uint8_t { reading, timing, measuring };

    // The course of the audit: audit.cpp.
    void locate(const Url& start);
    std::optional<RenderSettings> render_settings() const;
    void set_out();
    void add_starts();
    void add_host(std::string_view host);
    void land(const Url& home);
    void probe_variants();
    void look_for_tdmrep();
    void review();
    void hold_queues();
    void move_on();
    void complete_model();
    SiteId home_site() const;
    std::string failure() const;
    bool note_left_sites();

    // Where answers lead: audit_following.cpp.
    void offer(const Wanted& wanted, const Route& route);
    void offer_listed(const Url& url);
    void enqueue(const Url& url, Queue queue, const Route& route);
    void pursue(const Url& url, Route route);
    void follow(const Reading& reading, const Route& route);
    void follow_redirect(const Reading& reading, const Url& target, const Route& hop);
    bool has_passed(UrlId id, const Route& route) const;

    // The life of one URL: audit_items.cpp.
    void begin(AuditItem item);
    void request(AuditItem item, bool is_respelt);
    void take_download(AuditItem item, const Url& url, const Download& download);
    void take_refusal(AuditItem item, const Refusal& refusal);
    void take_rendering(Reading& reading, RenderResult result);
    void note_unrendered(const Url& url, std::string_view why);
    void record(Reading& reading);
    void note_answer(const Reading& reading, const Route& route);
    void settle(const AuditItem& item);

    JobEnvironment& engine_;
    const AuditSettings& settings_;
    std::optional<Staging> staging_;
    Model model_;
    /// A copy for other threads, since the model's may grow.
    std::shared_ptr<const SiteScope> scope_;
    Backlog backlog_;
    Resumption resumption_;
    Sitemaps sitemaps_;
    Probes probes_;
    Lab lab_;
    Records records_;
    Tally tally_;
    Stage stage_ = Stage::reading;
    /// The URLs whose redirects are followed on any host, and whether the redirect map led to them.
    std::unordered_map<UrlId, bool> pursued_;
    /// The targets of links whose words show that they act.
    std::unordered_set<UrlId> acting_;

    /// Those of the site's pages and files.
    StringSet origins_;
    /// Hosts that the address guard refused, of which the user has been told.
    StringSet barred_hosts_;
    /// Where the start URL led.
    std::optional<Url> home_;
    std::size_t pages_under_way_ = 0;
    std::size_t items_under_way_ = 0;
    bool has_set_out_ = false;
    /// Some page was neither a failure nor a redirect.
    bool has_answer_ = false;
    bool has_sought_tdmrep_ = false;
    bool is_over_ = false;
    std::string failed_start_;
    std::optional<Error> not_staging_;

    /// Last, since it calls back into all the above.
    PagePipeline pages_;
};

}  // namespace amble::audit
