#pragma once

#include <functional>

#include "jobs/watch/page_list.hpp"
#include "jobs/watch/problems.hpp"
#include "jobs/watch/sitemap_ledger.hpp"
#include "jobs/watch/source.hpp"
#include "jobs/watch/source_rows.hpp"
#include "jobs/watch/visit_context.hpp"

namespace amble::watch {

/// The first half of a site's visit: reads its sitemaps, and brings its list of pages up to date.
class SiteListing final : SitemapVisitor {
public:
    /// The references must outlive it.
    SiteListing(VisitContext& context, const Source& source, SourceRow& row, const SiteRules& rules,
                Problems& problems, SiteId owner);

    /// `site` is where the source's start was found.
    void start(const Url& site, std::function<void()> when_done);
    /// Whether the URL is on the site, or on the one where its sitemaps were found.
    bool is_on_site(const Url& url) const;
    /// Once it is done.
    const OwnLists& own_lists() const { return lists_; }
    /// Whether the site has sitemaps, and none of them could be read.
    bool has_lost_its_sitemaps() const {
        return ledger_.has_ever_had_sitemap() && !ledger_.has_whole_sitemap() && walks();
    }
    bool was_handed_over() const { return walk_.was_handed_over(); }

private:
    std::optional<StoredCopy> begin(const SitemapFile& file) override;
    void page(const SitemapFile& file, sitemap::Entry&& entry) override;
    void end(const SitemapFile& file) override;
    void walked() override;

    void list_given_pages();
    bool walks() const { return source_.looks_for_sitemaps() || !source_.sitemaps.empty(); }
    void name_page(const Url& url);
    void mention(const Url& url, SitemapListing listing);
    bool is_a_text_file(const SitemapFile& file) const;
    void open_lists_of_links(bool has_no_sitemap);
    void report_idle_patterns();
    void report_no_sitemap();
    void remove_unmentioned();
    void save_source_row();

    VisitContext& context_;
    const Source& source_;
    SourceRow& row_;
    const PageFilter& filter_;
    Problems& problems_;
    /// New and missing pages are not reported: it is the baseline, or other lists were chosen.
    bool is_quiet_;
    UrlPatterns filter_before_;
    std::vector<std::string> sections_;
    /// The indices of the patterns of `--include-url` that no page has matched yet.
    std::vector<std::size_t> idle_patterns_;
    OwnLists lists_;
    SitemapLedger ledger_;
    /// Dropped when the listing is done.
    std::optional<PageList> pages_;
    SitemapWalk walk_;
    Url site_;
    std::function<void()> when_done_;
    std::vector<std::string> sitemap_hosts_;

    SitemapLedger::Sitemap* current_ = nullptr;
    bool has_mentions_ = false;
    bool has_wanted_page_ = false;
    /// Usual addresses that gave no sitemap, for a reason other than a plain "not here".
    std::vector<SitemapFile> odd_guesses_;
};

}  // namespace amble::watch
