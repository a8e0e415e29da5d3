// Families of URLs that are finite, but only repeat the site: pages that say `noindex` and are
// alike, and pages that show what their path has shown before, whatever their query.

#include <algorithm>
#include <bit>
#include <climits>

#include "base/hash.hpp"
#include "formats/url/shape.hpp"
#include "jobs/crawl/traps/trap_detector.hpp"

namespace amble::traps {
namespace {

/// One script that gives the same page for eight ids in a row may still have others.
constexpr std::size_t paths_that_prove_variants = 3;
/// To leave out fewer URLs than this saves too little to be worth the risk.
constexpr std::uint64_t fewest_worth_dropping = 10;
/// A family of which more than one page in this many is real never closes.
constexpr int credit_for_a_page = 4;
/// Such as logging in and signing up.
constexpr int most_forms_of_a_family = 2;
constexpr std::size_t most_families = 100'000;

Trap trap_of_family(TrapKind kind, const Url& url) {
    return {.kind = kind, .pattern = family_of(url)};
}

/// A form's heading, or a history's dates and names, may differ from page to page.
bool says_little(const PhraseMemory::News& news) {
    constexpr std::size_t few = 6;
    return news.new_pictures == 0 && news.new_content * 4 <= news.phrases &&
           news.new_content <= std::max(few, news.content / 10);
}

/// The 4th, the 16th, the 64th and so on.
bool is_due_for_a_sample(std::uint64_t held) {
    return held >= 4 && std::has_single_bit(held) && std::countr_zero(held) % 2 == 0;
}

}  // namespace

void TrapDetector::note_start(SiteId site, bool is_noindex) {
    if (is_noindex) {
        noindex_sites_.insert(site);
    }
}

int TrapDetector::limit_of(const Trap& trap) const {
    const int limit = *limit_;
    switch (trap.kind) {
        case TrapKind::identical:
            return limit * 2;
        case TrapKind::noindex_repeats:
            // Without a query, a family is as wide as "/wiki/*".
            return std::max(limit / (trap.pattern.contains('?') ? 16 : 4), 3);
        case TrapKind::variants:
            return trap.shapes.size() < paths_that_prove_variants ? INT_MAX
                                                                  : std::max(limit / 6, 3);
        default:
            return limit;
    }
}

std::optional<TrapKey> TrapDetector::learn_from_family(const Step& step, const Yield& yield) {
    if (step.provenance.from_start) {
        note_start(step.site, yield.is_noindex);
    }
    const bool is_noindex = yield.is_noindex && !noindex_sites_.contains(step.site);
    has_met_noindex_ = has_met_noindex_ || is_noindex;
    const auto news = is_noindex || step.url.query() ? phrases_.read(yield.html, step.url.host())
                                                     : PhraseMemory::News();
    std::optional<TrapKey> trap;
    if (is_noindex) {
        trap = learn_from_noindex(step, says_little(news) && !leads_to_pages(yield));
    } else if (has_met_noindex_) {
        judge_member(TrapKind::noindex_repeats, step, false);
    }
    const auto variant = learn_from_variant(step, news.new_phrases + news.new_pictures == 0);
    return trap ? trap : variant;
}

std::optional<TrapKey> TrapDetector::learn_from_noindex(const Step& step, bool is_repeat) {
    // The first few have each of their forms to show, and say nothing about the rest.
    int& shown = forms_shown_[trap_of_family(TrapKind::noindex_repeats, step.url).key()];
    if (!is_repeat && ++shown <= most_forms_of_a_family) {
        return std::nullopt;
    }
    return judge_member(TrapKind::noindex_repeats, step, is_repeat);
}

std::optional<TrapKey> TrapDetector::learn_from_document(const Step& step, bool is_repeat) {
    return limit_ ? learn_from_variant(step, is_repeat) : std::nullopt;
}

std::optional<TrapKey> TrapDetector::learn_from_variant(const Step& step, bool is_repeat) {
    if (!step.url.query() || turns_page_or_language(step.url)) {
        return std::nullopt;
    }
    // A path's first query shows nothing about whether queries matter there.
    const std::uint64_t path = hash_of_path(step.url);
    if (queried_paths_.get(path) == 0) {
        queried_paths_.set(path, 1);
        return std::nullopt;
    }
    return judge_member(TrapKind::variants, step, is_repeat);
}

/// A list may say `noindex` and be like the last, and yet be the only way to some articles.
bool TrapDetector::leads_to_pages(const Yield& yield) const {
    return std::ranges::any_of(yield.new_links, [this](const Url* link) {
        const TrapKey key = trap_of_family(TrapKind::noindex_repeats, *link).key();
        const auto credit = credits_.find(key);
        return link->query() ? credit != credits_.end() && credit->second > 0
                             : !traps_.contains(key);
    });
}

std::optional<TrapKey> TrapDetector::judge_member(TrapKind kind, const Step& step, bool is_repeat) {
    Trap suspected = trap_of_family(kind, step.url);
    if (credits_.size() > most_families) {
        credits_.clear();
        forms_shown_.clear();
    }
    int& credit = credits_[suspected.key()];
    if (!is_repeat) {
        if (Trap* trap = find(suspected.key())) {
            cancel_strikes(*trap, trap->strikes);
        }
        credit = std::min(credit + credit_for_a_page, *limit_);
        return std::nullopt;
    }
    if (credit > 0) {
        --credit;
        return std::nullopt;
    }
    Trap& trap = find_or_add(std::move(suspected), step);
    if (const std::string path(step.url.path());
        trap.shapes.size() < paths_that_prove_variants && !trap.has_shape(path)) {
        trap.shapes.push_back(path);
    }
    strike(trap);
    return trap.key();
}

Trap* TrapDetector::holding_by_family(const Url& url, bool is_final) {
    Trap* trap = find(trap_of_family(TrapKind::noindex_repeats, url).key());
    if ((!trap || !is_closed(*trap)) && url.query()) {
        // A path that is new is fetched once, whatever its query.
        const bool is_known = queried_paths_.get(hash_of_path(url)) != 0 ||
                              frontier_.has_queued(key_of(url.origin().append(url.path())));
        trap = is_known ? find(trap_of_family(TrapKind::variants, url).key()) : nullptr;
    }
    if (!trap || !is_closed(*trap)) {
        return nullptr;
    }
    const std::uint64_t put_off = trap->held - trap->dropped;
    if (is_final) {
        const bool is_spared = put_off < fewest_worth_dropping && trap->spared < put_off;
        trap->spared += is_spared ? 1 : 0;
        return is_spared ? nullptr : trap;
    }
    // If a sample is a real page, the trap opens before any URL is dropped.
    if (is_due_for_a_sample(put_off)) {
        ++trap->held;
        return nullptr;
    }
    return trap;
}

}  // namespace amble::traps
