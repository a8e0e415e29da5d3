// The course of an audit: its start, what follows once the home page is known, and its end.

#include "jobs/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/url/domain.hpp"
#include "jobs/audit/page_records.hpp"
#include "jobs/audit/site_facts.hpp"

namespace amble::audit {
namespace {

/// Pages are fetched this far ahead of the browser's tabs.
constexpr std::size_t pages_ahead = 3;

AuditContext audit_context_of(const Url& start, const amble::Settings& common,
                              const AuditSettings& settings) {
    return {
        .start = start,
        .scope = {.asset_hosts = settings.asset_hosts, .is_everywhere = common.scope == Scope::any},
        .list_only = !settings.listed.empty(),
        .external = settings.external,
        .rendered = settings.browser.has_value(),
    };
}

std::string why_it_was_left(const SiteRow& site) {
    return fmt::format("{} was left: {}", site.name, site.reason);
}

}  // namespace

Audit::Audit(JobEnvironment& engine, const AuditSettings& settings, std::optional<Staging> staging)
    : engine_(engine),
      settings_(settings),
      staging_(staging),
      model_(audit_context_of(engine.settings().starts.front().url, engine.settings(), settings)),
      backlog_(engine, engine, settings, model_),
      resumption_(engine, settings, engine.loop().now()),
      sitemaps_(engine, model_, settings.max_pages.has_value(),
                {[this](const Url& url) { offer_listed(url); }, [this] { review(); }}),
      probes_(pages_, model_, settings.checks, [this] { review(); }),
      lab_(pages_, settings.browser ? settings.browser->sample : 0),
      records_(engine, settings),
      pages_(engine, render_settings(), &resumption_) {
    engine.set_round(resumption_.audit_number());
    engine.sites().forget_reasons();
    for (const std::string& host : settings.asset_hosts) {
        engine.sites().treat_as_named(host);
    }
    const Start& start = engine.settings().starts.front();
    if (staging == Staging::private_address) {
        engine.replace_robots(std::string(start.url.host()), *settings.robots_file);
    }
    // Outside links wait for rendering to end: until then, hosts that serve the pages' scripts run
    // at the audit's own pace.
    backlog_.hold(Queue::outside, settings.browser.has_value());
    engine.locate(start, [this](const Url& url, const RobotsReading&) { locate(url); });
}

std::optional<RenderSettings> Audit::render_settings() const {
    if (!settings_.browser) {
        return std::nullopt;
    }
    const auto request_policy = [this] {
        std::vector<std::string> own_hosts = scope_->hosts;
        std::ranges::copy(scope_->asset_hosts, std::back_inserter(own_hosts));
        return render::RequestPolicy{
            std::move(own_hosts), [this](const Url& url) { return settings_.allows_request(url); }};
    };
    return RenderSettings{
        .program = settings_.browser->program,
        .start_host = std::string(engine_.settings().starts.front().url.host()),
        .mobile = settings_.browser->mobile,
        .screenshots = settings_.browser->screenshots,
        .request_policy = request_policy,
        .has_pages_on = [this](std::string_view host) { return scope_->has_page_host(host); },
    };
}

void Audit::locate(const Url& start) {
    model_ = Model(audit_context_of(start, engine_.settings(), settings_));
    if (staging_ != Staging::perhaps_closed) {
        set_out();
        return;
    }
    prove_closed(engine_, start, [this](const Result<>& proof) {
        if (!proof) {
            not_staging_ = proof.error();
            return;
        }
        engine_.replace_robots(std::string(engine_.settings().starts.front().url.host()),
                               *settings_.robots_file);
        set_out();
    });
}

void Audit::set_out() {
    has_set_out_ = true;
    const Url start = model_.audit_context().start;
    origins_.insert(start.origin());
    add_host(start.host());
    for (const Url& url : settings_.listed) {
        add_host(url.host());
    }
    for (const Url& url : settings_.listed) {
        model_.mark_listed(url);
        pursue(url, {.depth = 0});
    }
    if (settings_.listed.empty()) {
        add_starts();
    }
    for (const RedirectMap::Row& row : settings_.redirects.rows) {
        const Url old_url = row.old_address.on(start);
        model_.mark_listed(old_url);
        pursue(old_url, {.is_mapped = true});
    }
}

void Audit::add_starts() {
    const Url start = model_.audit_context().start;
    // The start is wanted even if a filter leaves it out, since it leads to all the rest.
    backlog_.add(model_.intern(start), start, Queue::pages, {.depth = 0, .from_start = true});
    for (const Start& other : engine_.settings().starts | std::views::drop(1)) {
        add_host(other.url.host());
        model_.mark_listed(other.url);
        pursue(other.url, {.depth = 0});
    }
}

void Audit::add_host(std::string_view host) {
    SiteScope& scope = model_.audit_context().scope;
    if (std::ranges::find(scope.hosts, host) != scope.hosts.end()) {
        return;
    }
    scope.hosts.emplace_back(host);
    if (engine_.settings().scope == Scope::domain) {
        scope.domains.push_back(registrable_domain(host));
    }
    scope_ = std::make_shared<const SiteScope>(scope);
}

void Audit::land(const Url& home) {
    if (home_) {
        return;
    }
    home_ = home;
    if (engine_.rules_for(home)) {
        sitemaps_.read(home);
    }
    if (robots_has_usage_signal(engine_.workspace().archives(), engine_, home)) {
        look_for_tdmrep();
    }
    if (has_answer_) {
        if (const Url made_up = made_up_url(home);
            !engine_.settings().sites.of(home.host()).filter.excludes(made_up.href())) {
            probes_.ask_for_made_up(made_up, scope_);
        }
        probe_variants();
    }
}

void Audit::probe_variants() {
    for (const Url& variant : home_variants(model_.audit_context().start)) {
        if (settings_.external || scope_->has_page_host(variant.host())) {
            engine_.try_origin(variant, [this, variant](const RobotsReading& robots) {
                if (robots.was_answered) {
                    enqueue(variant, Queue::probes, {});
                }
            });
        }
    }
}

/// The file can conflict only with another signal, so a site that has none is spared the request.
void Audit::look_for_tdmrep() {
    if (!std::exchange(has_sought_tdmrep_, true)) {
        read_tdmrep(pages_.cache(), home_.value_or(model_.audit_context().start), model_);
    }
}

void Audit::refill(SiteId site) {
    if (const auto item = backlog_.take(site)) {
        begin(*item);
        engine_.want(site);
    }
    review();
}

/// Call it after anything has changed.
void Audit::review() {
    if (engine_.has_left(home_site()) || pages_.browser_failure()) {
        backlog_.close();
    }
    hold_queues();
    const bool is_idle = has_set_out_ && items_under_way_ == 0 && !sitemaps_.is_reading() &&
                         !probes_.is_busy() && !backlog_.has_any();
    if (is_idle && !is_over_ && tally_.has_read) {
        move_on();
    }
}

void Audit::hold_queues() {
    const auto at_once = static_cast<std::size_t>(engine_.pace(home_site()).policy().at_once);
    const bool is_far_ahead = settings_.browser && pages_under_way_ >= at_once + pages_ahead;
    // Links would use up the cap before the sitemaps had said which pages matter.
    const bool awaits_sitemaps = settings_.max_pages && sitemaps_.is_reading();
    backlog_.hold(Queue::pages, is_far_ahead || awaits_sitemaps);
    backlog_.hold(Queue::sitemap_pages, is_far_ahead || awaits_sitemaps);
    backlog_.hold(Queue::mapped_pages, is_far_ahead);
    if (!settings_.browser) {
        return;
    }
    const bool has_pages = pages_under_way_ > 0 || sitemaps_.is_reading() || backlog_.has_pages() ||
                           (stage_ == Stage::reading && probes_.is_busy());
    if (Browser* browser = pages_.browser(); browser && !has_pages) {
        browser->return_borrowed_pace();
    }
    backlog_.hold(Queue::outside, has_pages);
}

void Audit::move_on() {
    if (stage_ == Stage::reading) {
        stage_ = Stage::timing;
        probes_.time_slow_pages();
    } else if (stage_ == Stage::timing) {
        stage_ = Stage::measuring;
        lab_.start([this](const Url& url, Measurement measurement) {
            model_.set_measurement(model_.intern(url), std::move(measurement));
        });
    }
}

void Audit::count(Progress& progress) const {
    progress.done = tally_.pages;
    progress.queued = backlog_.pages_waiting() + pages_under_way_ + lab_.pending();
    progress.failed = tally_.failed_pages;
}

SiteId Audit::home_site() const {
    return engine_.sites().id_of(home().host());
}

std::string Audit::failure() const {
    if (pages_.browser_failure()) {
        return pages_.browser_failure()->message();
    }
    if (engine_.has_left(home_site())) {
        return why_it_was_left(engine_.sites().row(home_site()));
    }
    if (!records_.has_begun()) {
        return failed_start_.empty() ? "no page could be read" : failed_start_;
    }
    return has_answer_ || tally_.has_read ? "" : failed_start_;
}

/// Adds the other hosts that were left to the tally. True if one of them has pages of the site.
bool Audit::note_left_sites() {
    bool has_pages = false;
    for (SiteId site; site.value < engine_.sites().size(); ++site.value) {
        if (site != home_site() && engine_.has_left(site)) {
            const SiteRow& row = engine_.sites().row(site);
            tally_.left_sites.push_back(why_it_was_left(row));
            has_pages = has_pages || row.pages > 0;
        }
    }
    return has_pages;
}

void Audit::complete_model() {
    add_robots_files(engine_, engine_, origins_, settings_.robots_file, model_);
    add_handshakes(pages_.cache(), model_);
    AuditContext& audit = model_.audit_context();
    // A new address that is only a path is on the site that the start URL led to.
    for (const RedirectMap::Row& row : settings_.redirects.rows) {
        if (row.new_address) {
            model_.expect_redirect(row.old_address.on(audit.start), row.new_address->on(home()));
        }
    }
    mark_disallowed_urls(engine_, model_);
    if (settings_.browser && model_.measurements().empty()) {
        audit.why_unmeasured = settings_.browser->sample == 0
                                   ? "--measure is none"
                                   : "the audit ended before any page was measured";
    }
    audit.lab_conditions = model_.measurements().empty() ? "" : lab_conditions;
    if (!Lab::has_axe()) {
        audit.why_no_axe = "this build of amble has no axe-core";
    }
}

Tally Audit::finish(Ending ending) {
    if (not_staging_) {
        throw Failure(*not_staging_);
    }
    if (ending == Ending::finished) {
        resumption_.finish();
    }
    backlog_.close();
    is_over_ = true;
    pages_.finish();
    lab_.finish();
    complete_model();
    tally_.has_replaced_last = records_.has_begun();
    tally_.login_warnings = engine_.login_warnings();

    tally_.unread = backlog_.unread();
    tally_.failure = ending == Ending::finished ? failure() : "";
    SiteRow& site = engine_.sites().edit(home_site());
    site.queued = tally_.unread.pages;
    if (site.reason.empty()) {
        site.reason = tally_.failure;
    }
    AuditContext& audit = model_.audit_context();
    audit.now = engine_.loop().now();
    audit.stopped = note_left_sites() || ending != Ending::finished || !tally_.failure.empty() ||
                    !tally_.exclusion.empty();
    audit.capped = !audit.stopped && tally_.unread.pages + tally_.unread.deep_pages > 0;
    audit.rendered = audit.rendered && tally_.rendered > 0;
    return tally_;
}

}  // namespace amble::audit
