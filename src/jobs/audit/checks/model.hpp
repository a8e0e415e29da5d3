#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/net/tls_details.hpp"
#include "jobs/audit/checks/examine.hpp"
#include "jobs/audit/checks/measurement.hpp"
#include "jobs/audit/checks/text_pool.hpp"

namespace amble::audit {

/// Numbers an audit's URLs from 0, in the order that it met them.
using UrlId = Id<struct UrlTag>;

/// Sixteen bytes, because an audit holds millions.
struct PackedReference {
    UrlId target;
    TextId text;
    TextId fragment;
    /// See `Model::rel`.
    std::uint16_t rel = 0;
    ReferenceKind kind = ReferenceKind::link;
    ReferenceTraits traits;
};

struct Fault {
    CheckId check;
    TextId detail;
    TextId cause;
    TextId made_id;
    FaultTraits traits;
};

/// A URL that was requested.
struct Visit {
    Answer answer;
    /// Sorted by kind, and then in document order.
    std::vector<PackedReference> references;
    std::vector<Fault> faults;

    std::span<const PackedReference> of(ReferenceKind kind) const;
    /// Those that `is_resource`.
    std::span<const PackedReference> resources() const;
    /// The target of the first reference of that kind.
    std::optional<UrlId> first(ReferenceKind kind) const;
};

enum class UrlState : std::uint8_t {
    met,         ///< Never requested: outside the site, or beyond a cap.
    skipped,     ///< Never requested, for `UrlRecord::reason`.
    disallowed,  ///< By robots.txt; `UrlRecord::reason` is the rule.
    visited,
};

struct UrlRecord {
    /// Set when the fate is `visited`.
    std::unique_ptr<Visit> visit;
    TextId reason;
    UrlState fate = UrlState::met;
    /// The user named it, as with --urls.
    bool listed = false;
};

struct RobotsFile {
    Url url;
    /// After any redirects. 0 if there was no answer, and `failure` then says why.
    int status = 0;
    std::string failure;
    /// Pass at least one byte more than `robots::most_read`, if the file is that long.
    std::string body;
};

/// One sitemap or sitemap index that was requested.
struct SitemapFile {
    Url url;
    /// Named by robots.txt, an index or the user, rather than guessed at a usual path.
    bool named = false;
    /// Why it could not be downloaded, unzipped or parsed to its end. Empty if it could.
    std::string fault;
    Bytes decoded_size;
    /// There was more than amble reads.
    bool capped = false;
    /// Pages or child sitemaps.
    std::uint64_t entries = 0;
    /// RSS or Atom, whose dates need not be in the sitemap protocol's form.
    bool is_feed = false;
    /// It gave no answer, or a server error, so what is there is not known.
    bool is_unknown = false;
};

/// One page's entry in one sitemap.
struct Listing {
    UrlId url;
    /// An index into `Model::sitemaps()`.
    std::uint32_t sitemap = 0;
    /// As written.
    TextId lastmod;
};

/// What an audit saves about a page, for the next audit to compare with.
struct SavedPage {
    std::uint64_t body_hash = 0;
    /// 0 if an earlier version of amble took it, which found the main text in another way.
    std::uint64_t main_text_hash = 0;
    /// As the sitemap wrote it.
    std::string lastmod;
};

/// How the site answered `made_up_url`.
struct MadeUpAnswer {
    Url url;
    Answer answer;
    /// Where its redirect, or a script, sent the visitor. Normalised.
    std::optional<Url> sent_to;
};

struct AuditContext {
    Url start;
    SiteScope scope;
    /// When the audit ended: what certificates and sitemap dates are compared with.
    Time now;
    /// Pages were left unread, because of a cap or depth limit, or because the audit was stopped.
    bool capped = false;
    bool stopped = false;
    /// Only listed URLs were read, and links were not followed.
    bool list_only = false;
    /// Some sitemaps were left unread, for a reason other than an error in them.
    bool sitemaps_unread = false;
    bool external = false;
    bool rendered = false;
    /// Why no page was measured although there was a browser, or empty.
    std::string why_unmeasured;
    /// Why axe-core could not run at all, or empty.
    std::string why_no_axe;
    /// The simulated phone and network. It completes "The lab figure is for ...".
    std::string lab_conditions;
    /// The body of /.well-known/tdmrep.json, if it was read.
    std::string tdmrep;
};

/// Everything that one audit learnt. One thread fills it; then any number may read it.
class Model {
public:
    explicit Model(AuditContext audit_context);

    AuditContext& audit_context() { return audit_context_; }
    const AuditContext& audit_context() const { return audit_context_; }

    /// A URL keeps the spelling in which it is first met.
    UrlId intern(const Url& url);
    /// The same for a redirect's target, whose spelling replaces any earlier one.
    UrlId respell(const Url& url);
    /// Replaces any earlier visit, except that a probe replaces nothing, and only a page replaces a
    /// page. Anything replaces a redirect to the URL itself, which may only have respelt it.
    UrlId add(Examined examined);
    /// Neither changes a URL that was visited.
    void mark_disallowed(const Url& url, std::string_view rule);
    void mark_skipped(const Url& url, std::string_view reason);
    void mark_listed(const Url& url);
    void add_robots(RobotsFile file);
    /// Returns the index for `add_listing`.
    std::uint32_t add_sitemap(SitemapFile file);
    void add_listing(std::uint32_t sitemap, const Url& url, std::string_view lastmod);
    /// A sitemap gives `alternate` as another language of `url`, which counts as pointing back.
    void add_alternate(const Url& url, const Url& alternate);
    void set_tls(std::string_view host, TlsDetails facts);
    /// A row of the redirect map. It marks `old_url` as listed.
    void expect_redirect(const Url& old_url, const Url& new_url);
    /// `examined` is `made_up_url`, read as a page. It does not become one of the model's URLs.
    void set_made_up(Examined examined);
    /// The wait for the first byte when nothing else was being asked. See `slow_sample`.
    void set_time_alone(UrlId id, Duration first_byte) { times_alone_[id] = first_byte; }
    void set_measurement(UrlId id, Measurement measurement);
    /// From the previous audit's `saved_pages_of`.
    void set_saved_page(const Url& url, SavedPage saved_page);

    std::size_t size() const { return records_.size(); }
    auto ids() const {
        return std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(size())) |
               std::views::transform([](std::uint32_t value) { return UrlId{value}; });
    }
    std::optional<UrlId> find(const Url& url) const;
    /// In the normal form.
    std::string_view href(UrlId id) const { return hrefs_[TextId{id.value + 1}]; }
    /// Parses `href(id)` anew.
    Url url(UrlId id) const;
    /// The form in which to request it.
    Url spelling(UrlId id) const;
    const UrlRecord& operator[](UrlId id) const { return records_[id.value]; }
    /// Each is null if there is none.
    const Visit* visit(UrlId id) const { return records_[id.value].visit.get(); }
    const PageFacts* page(UrlId id) const;
    const SavedPage* saved_page(UrlId id) const;

    std::string_view text(TextId id) const { return texts_[id]; }
    std::string_view rel(const PackedReference& reference) const {
        return rels_[TextId{reference.rel}];
    }

    const std::vector<RobotsFile>& robots() const { return robots_; }
    const std::vector<SitemapFile>& sitemaps() const { return sitemaps_; }
    const std::deque<Listing>& listings() const { return listings_; }
    const std::vector<std::pair<std::string, TlsDetails>>& tls() const { return tls_; }
    const std::deque<std::pair<UrlId, UrlId>>& alternates() const { return alternates_; }
    /// From old URLs to new ones.
    const std::map<UrlId, UrlId>& redirect_map() const { return redirect_map_; }
    const std::optional<MadeUpAnswer>& made_up() const { return made_up_; }
    const std::map<UrlId, Duration>& times_alone() const { return times_alone_; }
    const std::map<UrlId, Measurement>& measurements() const { return measurements_; }
    bool has_saved_pages() const { return !saved_pages_.empty(); }

private:
    void mark(const Url& url, UrlState fate, std::string_view reason);
    std::uint16_t intern_rel(std::string_view rel);

    AuditContext audit_context_;
    TextPool hrefs_;
    TextPool texts_;
    TextPool rels_;
    std::deque<UrlRecord> records_;
    std::vector<RobotsFile> robots_;
    std::vector<SitemapFile> sitemaps_;
    std::deque<Listing> listings_;
    std::deque<std::pair<UrlId, UrlId>> alternates_;
    std::vector<std::pair<std::string, TlsDetails>> tls_;
    std::unordered_map<UrlId, SavedPage> saved_pages_;
    /// Only those that differ from the normal form.
    std::unordered_map<UrlId, TextId> spellings_;
    std::map<UrlId, UrlId> redirect_map_;
    std::optional<MadeUpAnswer> made_up_;
    std::map<UrlId, Duration> times_alone_;
    std::map<UrlId, Measurement> measurements_;
};

}  // namespace amble::audit
