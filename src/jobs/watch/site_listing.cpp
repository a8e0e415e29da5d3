#include "jobs/watch/site_listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/url/domain.hpp"
#include "jobs/watch/visit_rows.hpp"
#include "jobs/watch/watched_rows.hpp"

namespace amble::watch {
namespace {

bool is_plainly_absent(const SitemapFile& guess) {
    return guess.status == 404 || guess.status == 410;
}

}  // namespace

SiteListing::SiteListing(VisitContext& context, const Source& source, SourceRow& row,
                         const PageFilter& filter, Problems& problems, SiteId owner)
    : context_(context),
      source_(source),
      row_(row),
      filter_(filter),
      problems_(problems),
      is_quiet_(row.baseline_visit.value_or(context.visit) == context.visit ||
                row.chosen_lists != source.chosen_lists()),
      filter_before_(PageFilter::from_rules(row.filter_rules).urls),
      ledger_(context.database(), row.id, is_quiet_),
      pages_(std::in_place, context.database(), row.id),
      walk_(context.engine, *this, owner) {}

void SiteListing::start(const Url& site, std::function<void()> when_done) {
    site_ = site;
    when_done_ = std::move(when_done);
    if (!source_.pages.empty()) {
        list_given_pages();
    }
    if (source_.pages.empty() && source_.sitemaps.empty()) {
        walk_.discover(site);
    } else {
        walk_.read(site, source_.sitemaps);
    }
}

void SiteListing::list_given_pages() {
    current_ = &ledger_.open("", "");
    current_->outcome = SitemapLedger::Outcome::whole;
    for (const Start& page : source_.pages) {
        // A line without a scheme means the one that the site answers on.
        mention(page.is_bare ? site_.origin() + std::string(page.url.target()) : page.url.href(),
                std::nullopt);
    }
    pages_.value().save_new();
}

bool SiteListing::is_on_site(const Url& url) const {
    const auto is_twin = [&](std::string_view host) { return are_www_twins(url.host(), host); };
    // A site that is watched in its own right keeps its pages to itself.
    return is_twin(site_.host()) || (std::ranges::any_of(sitemap_hosts_, is_twin) &&
                                     !context_.sources.contains(source_name(url)));
}

std::optional<StoredCopy> SiteListing::begin(const SitemapFile& file) {
    current_ = &ledger_.open(file.url.href(), file.parent);
    return current_->copy;
}

void SiteListing::page(const SitemapFile& file, sitemap::Entry&& entry) {
    if (std::ranges::find(sitemap_hosts_, file.root_host) == sitemap_hosts_.end()) {
        sitemap_hosts_.push_back(file.root_host);
    }
    const Url url = std::move(entry.url).normalized();
    if (is_on_site(url)) {
        mention(url.href(), entry.time);
    } else if (!context_.sources.contains(source_name(url))) {
        problems_.add(ProblemKind::elsewhere, url.href(), "");
    }
}

void SiteListing::mention(std::string url, std::optional<Time> date) {
    has_mentions_ = true;
    const bool is_quiet = is_quiet_ || current_->owes_baseline || !filter_before_.passes(url);
    const bool is_excluded = !filter_.urls.passes(url);
    pages_.value().note({std::move(url), date, current_->id, is_quiet, is_excluded});
}

void SiteListing::end(const SitemapFile& file) {
    pages_.value().save_new();
    ledger_.record(*current_, file, context_.engine.loop().now());
    if (file.is_wrong_guess()) {
        if (!is_plainly_absent(file)) {
            odd_guesses_.push_back(file);
        }
        return;
    }
    if (!file.fault.empty()) {
        problems_.add(ProblemKind::sitemap_broken, file.url.href(), file.fault);
    }
    if (const sitemap::Summary& summary = file.summary; !summary.problems.empty()) {
        context_.engine.log().warn(fmt::format("{}: {} of its entries skipped (line {}: {})",
                                               file.url.href(), format_count(summary.bad_entries),
                                               summary.problems.front().line,
                                               summary.problems.front().reason));
    }
}

void SiteListing::walked() {
    ledger_.close(walk_.is_guessing());
    if (walk_.is_guessing() && !ledger_.has_whole_sitemap() &&
        !problems_.has(ProblemKind::sitemap_broken)) {
        report_no_sitemap();
    }
    pages_.value().save_changed();
    remove_unmentioned();
    pages_.reset();
    save_source_row();
    when_done_();
}

void SiteListing::report_no_sitemap() {
    std::string detail = "robots.txt names none, and the usual addresses hold none";
    if (!odd_guesses_.empty()) {
        const SitemapFile& guess = odd_guesses_.front();
        detail += fmt::format(" ({}: {})", guess.url.target(), guess.fault);
    }
    problems_.add(ProblemKind::no_sitemap, "",
                  detail + "; list the pages with --urls FILE, or name one with --sitemap URL");
}

void SiteListing::remove_unmentioned() {
    sql::Database& database = context_.database();
    PageList& pages = pages_.value();
    pages.each_unmentioned([&](WatchedId id, SitemapId sitemap) {
        // Lists that the user no longer chooses are dropped, once the new ones are there.
        if (!ledger_.is_absence_certain(sitemap) && !(is_quiet_ && has_mentions_)) {
            return;
        }
        const WatchedPage page = load_watched(database, id);
        pages.unlist(id);
        if (!is_quiet_ && page.state != PageState::unannounced && filter_.urls.passes(page.url)) {
            add_change(database, context_.visit, id,
                       {.url = page.url,
                        .kind = ChangeKind::removed,
                        .detected_at = context_.engine.loop().now(),
                        .previous_at = page.read_at,
                        .title = page.title});
        }
    });
}

void SiteListing::save_source_row() {
    if (!has_mentions_ && !ledger_.has_whole_sitemap()) {
        return;
    }
    if (row_.filter_rules != filter_.rules) {
        context_.database().run(
            "UPDATE watched SET trouble = NULL WHERE source = ? AND trouble = ?", row_.id,
            name_of(ProblemKind::unmatched));
    }
    row_.baseline_visit = row_.baseline_visit.value_or(context_.visit);
    row_.chosen_lists = source_.chosen_lists();
    row_.filter_rules = filter_.rules;
    save_source(context_.database(), row_);
}

}  // namespace amble::watch
