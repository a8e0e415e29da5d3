#include "jobs/audit/checks/model.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::audit {
namespace {

bool may_replace(Purpose earlier, Purpose later) {
    return later == Purpose::page || (later != Purpose::probe && earlier != Purpose::page);
}

}  // namespace

std::string_view name_of(ReferenceKind kind) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"link", "redirect", "refresh", "script redirect", "canonical", "hreflang", "next", "prev",
         "frame", "image", "script", "stylesheet", "font", "media", "icon", "data"});
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Place place) {
    static constexpr auto names =
        std::to_array<std::string_view>({"main", "nav", "header", "footer", "aside"});
    return names.at(static_cast<std::size_t>(place));
}

std::span<const PackedReference> Visit::of(ReferenceKind kind) const {
    return std::ranges::equal_range(references, kind, {}, &PackedReference::kind);
}

std::span<const PackedReference> Visit::resources() const {
    return {std::ranges::lower_bound(references, ReferenceKind::frame, {}, &PackedReference::kind),
            references.end()};
}

std::optional<UrlId> Visit::first(ReferenceKind kind) const {
    const std::span<const PackedReference> found = of(kind);
    return found.empty() ? std::nullopt : std::optional(found.front().target);
}

Model::Model(AuditContext audit_context) : audit_context_(std::move(audit_context)) {
    intern(audit_context_.start);
}

UrlId Model::intern(const Url& url) {
    const Url normal = url.normalized();
    const TextId text = hrefs_.add(normal.href());
    if (text.value == 0) {
        throw Failure(cannot_do("an audit was given an empty URL"));
    }
    const UrlId id{text.value - 1};
    if (text.value > records_.size()) {
        records_.emplace_back();
        if (url.target() != normal.target()) {
            spellings_[id] = texts_.add(Url(url).without_credentials().href());
        }
    }
    return id;
}

UrlId Model::respell(const Url& url) {
    const UrlId id = intern(url);
    const Url written = Url(url).without_credentials();
    if (written.href() == href(id)) {
        spellings_.erase(id);
    } else {
        spellings_[id] = texts_.add(written.href());
    }
    return id;
}

UrlId Model::add(Examined examined) {
    const UrlId id = intern(examined.url);
    if (const Visit* earlier = visit(id);
        earlier && earlier->first(ReferenceKind::redirect) != id &&
        !may_replace(earlier->answer.purpose, examined.answer.purpose)) {
        return id;
    }
    std::vector<UrlId> targets;
    targets.reserve(examined.targets.size());
    for (const Url& target : examined.targets) {
        targets.push_back(intern(target));
    }

    auto added = std::make_unique<Visit>(std::move(examined.answer));
    added->references.reserve(examined.references.size());
    for (const FoundReference& found : examined.references) {
        added->references.push_back({targets.at(found.target), texts_.add(found.text),
                                     texts_.add(found.fragment), intern_rel(found.rel), found.kind,
                                     found.traits});
    }
    added->faults.reserve(examined.faults.size());
    for (const FoundFault& found : examined.faults) {
        added->faults.push_back({found.check, texts_.add(found.detail), texts_.add(found.cause),
                                 texts_.add(found.made_id), found.traits});
    }

    UrlRecord& record = records_[id.value];
    record.visit = std::move(added);
    record.fate = UrlState::visited;
    record.reason = {};
    return id;
}

void Model::mark_disallowed(const Url& url, std::string_view rule) {
    mark(url, UrlState::disallowed, rule);
}

void Model::mark_skipped(const Url& url, std::string_view reason) {
    mark(url, UrlState::skipped, reason);
}

void Model::mark(const Url& url, UrlState fate, std::string_view reason) {
    UrlRecord& record = records_[intern(url).value];
    if (record.fate != UrlState::visited) {
        record.fate = fate;
        record.reason = texts_.add(printable(shortened(reason, 300)));
    }
}

void Model::mark_listed(const Url& url) {
    records_[intern(url).value].listed = true;
}

void Model::add_robots(RobotsFile file) {
    intern(file.url);
    std::erase_if(robots_, [&](const RobotsFile& earlier) { return earlier.url == file.url; });
    robots_.push_back(std::move(file));
}

std::uint32_t Model::add_sitemap(SitemapFile file) {
    intern(file.url);
    sitemaps_.push_back(std::move(file));
    return static_cast<std::uint32_t>(sitemaps_.size() - 1);
}

void Model::add_listing(std::uint32_t sitemap, const Url& url, std::string_view lastmod) {
    listings_.push_back(
        {intern(url), sitemap, texts_.add(to_valid_utf8(shortened(trim(lastmod), 100)))});
}

void Model::add_alternate(const Url& url, const Url& alternate) {
    const UrlId id = intern(url);
    alternates_.emplace_back(id, intern(alternate));
}

void Model::set_tls(std::string_view host, TlsDetails facts) {
    std::erase_if(tls_, [&](const auto& earlier) { return earlier.first == host; });
    tls_.emplace_back(host, std::move(facts));
}

void Model::expect_redirect(const Url& old_url, const Url& new_url) {
    mark_listed(old_url);
    const UrlId id = intern(old_url);
    redirect_map_[id] = intern(new_url);
}

void Model::set_made_up(Examined examined) {
    made_up_ = {std::move(examined.url), std::move(examined.answer)};
    for (const FoundReference& each : examined.references) {
        if (each.kind >= ReferenceKind::redirect && each.kind <= ReferenceKind::script_redirect) {
            made_up_->sent_to = examined.targets[each.target].normalized();
        }
    }
}

void Model::set_measurement(UrlId id, Measurement measurement) {
    measurements_[id] = std::move(measurement);
}

void Model::set_saved_page(const Url& url, SavedPage saved_page) {
    saved_pages_[intern(url)] = std::move(saved_page);
}

std::optional<UrlId> Model::find(const Url& url) const {
    const TextId text = hrefs_.find(url.normalized().href()).value_or(TextId{});
    return text.value == 0 ? std::nullopt : std::optional(UrlId{text.value - 1});
}

Url Model::url(UrlId id) const {
    return Url::parse(href(id)).value_or(Url());
}

Url Model::spelling(UrlId id) const {
    const auto found = spellings_.find(id);
    return found == spellings_.end() ? url(id) : Url::parse(text(found->second)).value_or(Url());
}

const PageFacts* Model::page(UrlId id) const {
    return visit(id) ? visit(id)->answer.page.get() : nullptr;
}

const SavedPage* Model::saved_page(UrlId id) const {
    const auto found = saved_pages_.find(id);
    return found == saved_pages_.end() ? nullptr : &found->second;
}

/// After 65,535 distinct values, new ones are dropped. `nofollow` is stored separately.
std::uint16_t Model::intern_rel(std::string_view rel) {
    const bool is_full = rels_.size() > std::numeric_limits<std::uint16_t>::max();
    const TextId id = is_full ? rels_.find(rel).value_or(TextId{}) : rels_.add(rel);
    return static_cast<std::uint16_t>(id.value);
}

}  // namespace amble::audit
