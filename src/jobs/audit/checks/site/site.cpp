#include "jobs/audit/checks/site/site.hpp"

#include <algorithm>

#include "formats/url/suffix.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

constexpr std::uint8_t not_begun = 0;
constexpr std::uint8_t on_path = 1;
constexpr std::uint8_t finished = 2;

/// Adds `more` to `usage`, and says whether that changed it.
bool absorb(Usage& usage, Usage more) {
    const Usage before = usage;
    usage = {usage.wanted || more.wanted,           usage.linked || more.linked,
             usage.well_linked || more.well_linked, usage.loaded || more.loaded,
             usage.needed || more.needed,           usage.listed || more.listed};
    return usage != before;
}

}  // namespace

Site::Site(const Model& model)
    : model_(&model),
      start_(model.find(model.audit_context().start).value_or(UrlId{})),
      search_engines_(model),
      redirects_(model.size()),
      url_metrics_(model.size()),
      usages_(model.size()) {
    std::vector<std::uint8_t> progress(model.size(), not_begun);
    for (const UrlId id : model.ids()) {
        follow_redirects_from(id, progress);
    }
    place_urls();
    mark_usage();
    for (const UrlId id : model.ids()) {
        if (!model.visit(id) || !answer(id).bot_check.empty()) {
            continue;
        }
        if (is_internal(id) && usage(id).wanted) {
            judged_.push_back(id);
        } else if (model[id].listed) {
            listed_elsewhere_.push_back(id);
        }
    }
    measure_depths(*this, url_metrics_);
    score_links(*this, url_metrics_);
}

const Visit& Site::visit(UrlId id) const {
    static const Visit none;
    return model_->visit(id) ? *model_->visit(id) : none;
}

const PageFacts* Site::page(UrlId id) const {
    const PageFacts* facts = model_->page(id);
    return facts && facts->unread.empty() ? facts : nullptr;
}

bool Site::is_indexable_page(UrlId id) const {
    return page(id) &&
           (metrics(id).indexable() || (indexability(home()) == Indexability::disallowed &&
                                        indexability_if_allowed(id) == Indexability::indexable));
}

UrlId Site::canonical(UrlId id) const {
    const PageFacts* facts = model_->page(id);
    for (const PackedReference& reference : visit(id).of(ReferenceKind::canonical)) {
        if (!facts || facts->seen().canonical == href(reference.target)) {
            const RedirectChain& chain = redirects(reference.target);
            const int status = answer(reference.target).status;
            const bool leads_back =
                chain.end == id && !chain.loops && status != 301 && status != 308;
            return leads_back ? id : reference.target;
        }
    }
    return id;
}

std::vector<UrlId> Site::neighbours(UrlId id, ReferenceKind direction) const {
    std::vector<UrlId> found;
    for (const PackedReference& each : visit(id).references) {
        if (each.kind == direction ||
            (each.rel != 0 && has_word(model_->rel(each), name_of(direction)))) {
            found.push_back(each.target);
        }
    }
    return found;
}

void Site::follow_redirects_from(UrlId first, std::vector<std::uint8_t>& progress) {
    std::vector<UrlId> path;
    UrlId at = first;
    while (progress[at.value] == not_begun) {
        if (const std::optional<UrlId> next = visit(at).first(ReferenceKind::redirect)) {
            progress[at.value] = on_path;
            path.push_back(std::exchange(at, *next));
        } else {
            progress[at.value] = finished;
            redirects_[at.value] = {.end = at};
        }
    }
    RedirectChain chain = redirects_[at.value];
    if (progress[at.value] == on_path) {
        const auto loop = std::ranges::subrange(std::ranges::find(path, at), path.end());
        chain = {.end = std::ranges::min(loop, {}, [this](UrlId id) { return href(id); }),
                 .loops = true};
    }
    for (const UrlId id : path | std::views::reverse) {
        chain.hops = static_cast<std::uint16_t>(std::min(chain.hops + 1, 0xffff));
        redirects_[id.value] = chain;
        progress[id.value] = finished;
    }
}

void Site::place_urls() {
    const SiteScope& scope = audit_context().scope;
    for (const UrlId id : model_->ids()) {
        const Url url = model_->url(id);
        const bool is_file =
            model_->visit(id) ? answer(id).purpose == Purpose::file : has_non_page_suffix(url);
        UrlMetrics& metrics = url_metrics_[id.value];
        metrics.internal = url.host() == audit_context().start.host() ||
                           scope.has_page_host(url.host()) ||
                           (is_file && scope.has_asset_host(url.host()));
        metrics.indexability = find_indexability(id, url);
    }
    for (const Listing& listing : model_->listings()) {
        url_metrics_[listing.url.value].in_sitemap = true;
    }
}

Indexability Site::find_indexability(UrlId id, const Url& url) const {
    const std::optional<robots::Verdict> verdict = search_engines_.check(url, SearchEngine::google);
    const bool is_closed = verdict ? !verdict->allowed : (*model_)[id].fate == UrlState::disallowed;
    return is_closed ? Indexability::disallowed : indexability_if_allowed(id);
}

Indexability Site::indexability_if_allowed(UrlId id) const {
    const Answer& got = answer(id);
    if (got.status == 0 && (!got.error || got.error->kind == FetchError::Kind::stopped)) {
        return Indexability::not_fetched;
    }
    if (!got.bot_check.empty()) {
        return Indexability::bot_check;
    }
    if (got.status != 200) {
        return got.is_redirect() ? Indexability::redirect : Indexability::failed;
    }
    if (got.noindex) {
        return Indexability::noindex;
    }
    return canonical(id) == id ? Indexability::indexable : Indexability::canonicalised;
}

void Site::mark_usage() {
    for (const UrlId id : model_->ids()) {
        const bool is_page = model_->visit(id) && answer(id).purpose == Purpose::page;
        if (id == start_ || is_page || (*model_)[id].listed || metrics(id).in_sitemap) {
            absorb(usages_[id.value],
                   Usage{.wanted = true, .needed = true, .listed = (*model_)[id].listed});
        }
        mark_targets(id);
    }
    pass_usage_along_redirects();
}

void Site::mark_targets(UrlId source) {
    const PageFacts* facts = model_->page(source);
    const bool passes_rank = facts && (metrics(source).indexable() || is_indexable_page(source)) &&
                             !facts->seen().nofollow;
    for (const PackedReference& reference : visit(source).references) {
        if (reference.kind == ReferenceKind::redirect) {
            continue;
        }
        const bool links =
            is_navigation(reference.kind) && redirects(reference.target).end != source;
        absorb(usages_[reference.target.value],
               {.wanted = true,
                .linked = links,
                .well_linked = links && passes_rank && !reference.traits.nofollow,
                .loaded = is_resource(reference.kind),
                .needed = reference.kind != ReferenceKind::icon});
    }
}

/// A URL's usage has a few flags that are only ever set, so this is linear for any redirect chains.
void Site::pass_usage_along_redirects() {
    for (UrlId id : model_->ids()) {
        std::optional<UrlId> next = visit(id).first(ReferenceKind::redirect);
        while (next && absorb(usages_[next->value], usage(id))) {
            id = *next;
            next = visit(id).first(ReferenceKind::redirect);
        }
    }
}

bool Site::has_failed(UrlId id) const {
    const Answer& got = answer(id);
    const Indexability state = indexability_if_allowed(id);
    const bool is_ours = is_internal(id) || usage(id).listed;
    if (state == Indexability::redirect) {
        return is_ours && !visit(id).first(ReferenceKind::redirect);
    }
    if (state != Indexability::failed) {
        return false;
    }
    if (is_ours) {
        return got.status == 0 || got.status >= 400;
    }
    if (got.status == 0) {
        return got.error->kind == FetchError::Kind::dns;
    }
    return got.status == 404 || got.status == 410 || (got.status >= 500 && got.status < 600);
}

std::string Site::own_outcome(UrlId id) const {
    const Answer& got = answer(id);
    if (got.status == 0) {
        return got.error ? fmt::format("gives no answer ({})", got.error->cause) : "was not asked";
    }
    return fmt::format("answers {}{}", got.status,
                       got.is_redirect() ? " without a usable Location" : "");
}

std::string Site::outcome(UrlId id) const {
    const RedirectChain& chain = redirects(id);
    if (chain.loops) {
        return "redirects in a loop";
    }
    if (chain.hops == 0) {
        return own_outcome(id);
    }
    if (has_failed(chain.end)) {
        return fmt::format("redirects to {}, which {}", href(chain.end), own_outcome(chain.end));
    }
    return fmt::format("redirects to {}", href(chain.end));
}

std::string Site::exclusion(UrlId id) const {
    switch (indexability(id)) {
        case Indexability::disallowed:
            return "is disallowed by robots.txt";
        case Indexability::noindex:
            return "is marked noindex";
        case Indexability::canonicalised:
            return fmt::format("names {} as its canonical", href(canonical(id)));
        default:
            return {};
    }
}

SettingsByUrl::SettingsByUrl(const Model& model, const Settings& settings) {
    by_url_.reserve(model.size());
    for (const UrlId id : model.ids()) {
        const std::uint64_t matches = settings.matching(model.href(id));
        const auto [entry, is_new] = by_matches_.try_emplace(matches);
        if (is_new) {
            entry->second = settings.effective(matches);
        }
        by_url_.push_back(&entry->second);
    }
}

}  // namespace amble::audit
