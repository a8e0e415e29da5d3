#include "jobs/watch/site_listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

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
                         const SiteRules& rules, Problems& problems, SiteId owner)
    : context_(context),
      source_(source),
      row_(row),
      filter_(rules.filter),
      problems_(problems),
      is_quiet_(row.baseline_visit.value_or(context.visit) == context.visit ||
                row.chosen_lists != source.chosen_lists()),
      filter_before_(PageFilter::from_rules(row.filter_rules).urls),
      sections_(source.sections()),
      ledger_(context.database(), row.id, is_quiet_),
      pages_(std::in_place, context.database(), row.id),
      walk_(context.engine, *this, owner) {
    // A pattern that holds for several sites need not fit each.
    if (rules.has_own_patterns || context.sources.size() == 1) {
        idle_patterns_.resize(filter_.urls.include.size());
        std::iota(idle_patterns_.begin(), idle_patterns_.end(), 0);
    }
}

void SiteListing::start(const Url& site, std::function<void()> when_done) {
    site_ = site;
    when_done_ = std::move(when_done);
    list_given_pages();
    if (source_.looks_for_sitemaps()) {
        walk_.discover(site);
    } else {
        walk_.read(site, source_.sitemaps);
    }
}

void SiteListing::list_given_pages() {
    for (const std::vector<Start>* pages : {&source_.pages, &source_.typed_pages}) {
        for (const Start& page : *pages) {
            // A line without a scheme means the one that the site answers on.
            name_page(page.is_bare
                          ? Url::parse(site_.origin() + std::string(page.url.target())).value()
                          : page.url);
        }
    }
    pages_.value().save_new();
}

void SiteListing::name_page(const Url& url) {
    if (!lists_.named) {
        lists_.named = ledger_.open_own(Origin::named);
    }
    mention(url, {.sitemap = *lists_.named, .is_named = true});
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
    const Url url = std::move(entry.url).without_credentials();
    current_->is_window = current_->is_window || entry.news.has_value();
    if (is_on_site(url)) {
        mention(url, {.date = entry.time,
                      .sitemap = current_->id,
                      .is_quiet = current_->owes_baseline,
                      .is_excluded = !is_in_sections(url, sections_)});
    } else if (!context_.sources.contains(source_name(url))) {
        problems_.add(ProblemKind::elsewhere, url.href(), "");
    }
}

void SiteListing::mention(const Url& url, SitemapListing listing) {
    has_mentions_ = true;
    listing.url = url.href();
    listing.is_quiet = listing.is_quiet || is_quiet_ || !filter_before_.passes(listing.url);
    listing.is_excluded = listing.is_excluded || !filter_.urls.passes(listing.url);
    has_wanted_page_ = has_wanted_page_ || !listing.is_excluded;
    if (!listing.is_excluded && !idle_patterns_.empty()) {
        const std::string normal = normal_href(listing.url);
        std::erase_if(idle_patterns_, [&](std::size_t index) {
            const Pattern& pattern = filter_.urls.include[index];
            return pattern.is_found_in(listing.url) || pattern.is_found_in(normal);
        });
    }
    pages_.value().note(std::move(listing));
}

/// A start that ends in ".txt" is taken for a list of pages, until it proves to have none.
bool SiteListing::is_a_text_file(const SitemapFile& file) const {
    const std::string path = lowercase(file.url.path());
    return file.parent.empty() && !source_.is_whole && path.ends_with(".txt") &&
           !path.contains("sitemap") && file.status == 200 && file.summary.entries == 0 &&
           !current_->copy;
}

void SiteListing::end(const SitemapFile& file) {
    if (is_a_text_file(file)) {
        name_page(file.url);
        pages_.value().save_new();
        return;
    }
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
    const bool has_no_sitemap =
        !ledger_.has_whole_sitemap() && !problems_.has(ProblemKind::sitemap_broken);
    open_lists_of_links(has_no_sitemap);
    ledger_.close(walk_.is_guessing());
    // A section's own page is watched all the same.
    if (walk_.is_guessing() && has_no_sitemap && !lists_.linked_pages &&
        (sections_.empty() || ledger_.has_lost_sitemap())) {
        report_no_sitemap();
    }
    report_idle_patterns();
    pages_.value().save_changed(lists_.linked_documents);
    remove_unmentioned();
    pages_.reset();
    save_source_row();
    when_done_();
}

void SiteListing::open_lists_of_links(bool has_no_sitemap) {
    if (source_.takes_documents) {
        lists_.linked_documents = ledger_.open_own(Origin::linked_document);
    }
    // A sitemap that is missing for a while is no reason to crawl the site, and trouble at one of
    // the usual addresses is none to stop.
    const bool has_none = has_no_sitemap || (walk_.is_guessing() && !ledger_.has_whole_sitemap());
    if (!source_.follows_links || !has_none || (walks() && ledger_.has_ever_had_sitemap())) {
        return;
    }
    lists_.linked_pages = ledger_.open_own(Origin::linked_page);
    if (source_.is_whole && source_.pages.empty()) {
        name_page(site_.resolve("/").value());
        pages_.value().save_new();
    }
}

void SiteListing::report_idle_patterns() {
    // Without a whole list there is no telling, and links are yet to be followed.
    if (problems_.has(ProblemKind::no_sitemap) || problems_.has(ProblemKind::sitemap_broken) ||
        (lists_.linked_pages && has_wanted_page_)) {
        return;
    }
    std::size_t index = 0;
    for (const PageFilter::Rule& rule : filter_.rules) {
        if (rule.name == option::include_url.name &&
            std::ranges::count(idle_patterns_, index++) > 0) {
            problems_.add(ProblemKind::nothing_listed, "",
                          fmt::format("--include-url {} matches no page that could be watched; "
                                      "`amble sitemap` prints those that are listed",
                                      for_shell(rule.value)));
        }
    }
    if (!has_wanted_page_ && !problems_.has(ProblemKind::nothing_listed)) {
        problems_.add(ProblemKind::nothing_listed, "",
                      has_mentions_ ? "--include-url and --exclude-url leave none of its pages"
                                    : "its sitemaps list none of its pages; try --urls FILE");
    }
}

void SiteListing::report_no_sitemap() {
    std::string detail = "robots.txt names none, and the usual addresses hold none";
    if (!odd_guesses_.empty()) {
        const SitemapFile& guess = odd_guesses_.front();
        detail += fmt::format(" ({}: {})", guess.url.target(), guess.fault);
    }
    problems_.add(ProblemKind::no_sitemap, "",
                  detail +
                      "; give --follow-links, list the pages with --urls FILE, or name a sitemap "
                      "with --sitemap URL");
}

void SiteListing::remove_unmentioned() {
    sql::Database& database = context_.database();
    PageList& pages = pages_.value();
    pages.each_unmentioned([&](WatchedId id, SitemapId sitemap) {
        if (ledger_.is_of_links(sitemap)) {
            if (lists_.origin_of(sitemap) == Origin::sitemap) {
                pages.unlist(id);
            }
            return;
        }
        // Lists that the user no longer chooses are dropped, once the new ones are there.
        if (!ledger_.is_absence_certain(sitemap) && !(is_quiet_ && has_mentions_)) {
            return;
        }
        const WatchedPage page = load_watched(database, id);
        pages.unlist(id);
        const bool was_where_links_began =
            source_.follows_links && page.url == site_.origin() + "/";
        if (!is_quiet_ && !ledger_.is_window(sitemap) && !was_where_links_began &&
            page.state != PageState::unannounced && filter_.urls.passes(page.url)) {
            add_change(database, context_.visit, id,
                       {.url = page.url,
                        .kind = ChangeKind::removed,
                        .detected_at = context_.engine.loop().now(),
                        .previous_at = page.read_at,
                        .title = page.title,
                        .site = source_.name});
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
    if (lists_.has_links() && row_.chosen_lists != source_.chosen_lists()) {
        // Their links are wanted now, so all pages are due.
        context_.database().run("UPDATE watched SET read_date = NULL WHERE source = ?", row_.id);
    }
    row_.baseline_visit = row_.baseline_visit.value_or(context_.visit);
    row_.chosen_lists = source_.chosen_lists();
    row_.filter_rules = filter_.rules;
    save_source(context_.database(), row_);
}

}  // namespace amble::watch
