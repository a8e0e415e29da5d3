#include "jobs/crawl/sitemaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/loop/sitemap_walk.hpp"
#include "formats/url/domain.hpp"
#include "formats/url/query.hpp"

namespace amble::crawl {
namespace {

constexpr std::string_view selection_read = "sitemaps_read_for";

/// Whether the file may list pages that the crawl has not heard of, through no wish of the user's.
bool hides_pages(const SitemapFile& file) {
    using enum Refusal::Kind;
    const bool is_unwanted =
        file.refusal && (file.refusal->kind == excluded || file.refusal->kind == blocklisted);
    const bool is_missing = file.status == 404 || file.status == 410;
    return !file.fault.empty() && !file.is_wrong_guess() && !is_unwanted && !is_missing;
}

}  // namespace

/// One origin's sitemaps: first those that the user named, and then the site's own.
class Sitemaps::Reader final : SitemapVisitor {
public:
    Reader(Sitemaps& all, SiteId site, Url start)
        : all_(all), site_(site), start_(std::move(start)) {}

    void begin_reading() {
        all_.engine_.read_robots(start_, [this](const RobotsReading& robots) {
            // The start URL is about to be refused for the same reason.
            if (robots.failure ||
                all_.preferences_.withhold(all_.preferences_.preferences_for(start_))) {
                finish();
            } else {
                named_.read(start_, all_.named_for(start_));
            }
        });
    }

    bool is_over() const { return is_over_ || named_.was_handed_over() || own_.was_handed_over(); }

private:
    void page(const SitemapFile& /*file*/, sitemap::Entry&& entry) override {
        add(std::move(entry.url));
        for (sitemap::Alternate& alternate : entry.alternates) {
            add(std::move(alternate.url));
        }
    }

    void add(Url url) {
        listed_.push_back(
            link_to(without_tracking(std::move(url).without_credentials()), all_.settings_.takes));
    }

    void end(const SitemapFile& file) override {
        CrawlQueue& queue = all_.queue_;
        const std::string& url = file.url.href();
        queue.add_listed(std::exchange(listed_, {}), url,
                         has_read_named_ ? QueuedAs::listed : QueuedAs::link);
        if (hides_pages(file) || (!has_read_named_ && !file.fault.empty())) {
            all_.engine_.log().warn(fmt::format("the sitemap {}: {}", url, file.fault));
            queue.skipped().add(url, GapCause::unread_sitemap);
        } else {
            queue.skipped().withdraw(url);
        }
        // As from http to https, where the start URL will go too.
        if (file.is_guess && file.found_at.host() == start_.host()) {
            all_.origins_.emplace(file.found_at.origin(), site_);
        }
    }

    void walked() override {
        if (!std::exchange(has_read_named_, true) && all_.reads_any(start_)) {
            own_.discover(start_);
        } else {
            finish();
        }
    }

    void finish() {
        is_over_ = true;
        all_.engine_.want(site_);
    }

    Sitemaps& all_;
    SiteId site_;
    Url start_;
    SitemapWalk named_{all_.engine_, *this, site_};
    SitemapWalk own_{all_.engine_, *this, site_};
    bool has_read_named_ = false;
    bool is_over_ = false;
    /// Of the file that is being read.
    std::vector<Outlink> listed_;
};

Sitemaps::Sitemaps(JobEnvironment& engine, const CrawlSettings& settings, CrawlQueue& queue,
                   const OwnerPreferences& preferences)
    : engine_(engine),
      settings_(settings),
      queue_(queue),
      preferences_(preferences),
      are_outdated_(engine.coordinator().holds_whole_job() &&
                    (engine.workspace().fact<std::string>(selection_read) != selection() ||
                     queue.skipped().has_any(GapCause::unread_sitemap))) {}

Sitemaps::~Sitemaps() = default;

/// With `--max-depth 0` none is read, so that counts as a choice of its own.
std::string Sitemaps::selection() const {
    return fmt::format("{}{}", settings_.selection,
                       engine_.settings().sites.general.max_depth == 0);
}

/// Not those of a whole platform, for the sake of one profile on it.
bool Sitemaps::reads_any(const Url& start) const {
    const CrawlScope& scope = queue_.scope();
    return settings_.takes.whole_site && settings_.scope != Scope::page &&
           engine_.settings().sites.of(start.host()).max_depth != 0 &&
           (scope.is_on_known_domain(start.host()) || scope.landing_at(start) == start.host());
}

/// Each belongs to the start that shares its host, or else to the first.
std::vector<Url> Sitemaps::named_for(const Url& start) const {
    const std::vector<Start>& starts = engine_.settings().starts;
    std::vector<Url> files;
    for (const Start& named : settings_.sitemaps) {
        const auto is_beside = [&named](const Start& one) {
            return are_www_twins(one.url.host(), named.url.host());
        };
        const auto beside = std::ranges::find_if(starts, is_beside);
        const bool has_start = beside != starts.end();
        if (starts.empty() ||
            are_www_twins((has_start ? *beside : starts.front()).url.host(), start.host())) {
            files.push_back(named.is_bare && !start.is_https() ? named.candidates().back()
                                                               : named.url);
        }
    }
    return files;
}

void Sitemaps::want(SiteId site, const Url& start, bool again) {
    if ((!reads_any(start) && named_for(start).empty()) ||
        engine_.settings().blocklist.covers(start)) {
        return;
    }
    if (origins_.emplace(start.origin(), site).second || again) {
        waiting_[site].push_back(start);
        engine_.want(site);
    }
}

void Sitemaps::note_if_done() {
    if (are_outdated_ && waiting_.empty() && readers_.empty()) {
        are_outdated_ = false;
        engine_.workspace().set_fact(selection_read, selection());
    }
}

bool Sitemaps::hold_back(SiteId site) {
    if (is_reading(site)) {
        return true;
    }
    if (readers_.erase(site) > 0) {
        note_if_done();
    }
    const auto starts = waiting_.find(site);
    if (starts == waiting_.end()) {
        return false;
    }
    auto& reader = readers_[site] = std::make_unique<Reader>(*this, site, starts->second.back());
    starts->second.pop_back();
    if (starts->second.empty()) {
        waiting_.erase(starts);
    }
    reader->begin_reading();
    return true;
}

bool Sitemaps::is_reading(SiteId site) const {
    const auto reader = readers_.find(site);
    return reader != readers_.end() && !reader->second->is_over();
}

void Sitemaps::forget(SiteId site) {
    readers_.erase(site);
    waiting_.erase(site);
    std::erase_if(origins_, [site](const auto& origin) { return origin.second == site; });
}

}  // namespace amble::crawl
