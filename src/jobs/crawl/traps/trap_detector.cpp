#include "jobs/crawl/traps/trap_detector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "jobs/crawl/traps/calendar.hpp"

namespace amble::traps {
namespace {

/// A repeating path that links to another is strong evidence, so it counts as several strikes.
constexpr int weight_of_repeating = 5;
/// A numbered page links to a next page for each of its numbers. Faceted filters link to many more.
constexpr std::size_t most_links_of_a_numbered_page = 3;
/// The suffix of the pattern for a calendar's past dates, whose strikes are counted separately.
constexpr std::string_view backwards_mark = " (backwards)";

Trap suspicion(TrapKind kind, const Url& url, std::string_view part) {
    return {.kind = kind, .pattern = fmt::format("{}{}", url.authority(), part)};
}

Trap suspicion_of_top_folder(TrapKind kind, const Url& url) {
    return suspicion(kind, url, fmt::format("/{}/*", split_once(url.path().substr(1), '/').first));
}

/// A dated page with text of its own is a real one. A few count as strikes all the same, so that
/// even a calendar with a new story for every day ends.
bool passes_as_an_event(const Url& url, Novelty novelty) {
    constexpr std::uint64_t events_for_a_strike = 20;
    // A short text may be a quote of the day, so the URL must speak of events too.
    const bool has_own_text =
        novelty == Novelty::a_page || (novelty == Novelty::a_paragraph && names_an_event(url));
    return has_own_text && hash64(url.target()) % events_for_a_strike != 0;
}

Url referrer_of(const Step& step) {
    return Url::parse(step.provenance.referrer).value_or(step.url);
}

}  // namespace

TrapDetector::TrapDetector(sql::Database& database, const Frontier& frontier,
                           std::optional<int> limit, Time now)
    : database_(database), frontier_(frontier), limit_(limit), now_(now) {
    for (Trap& trap : load_traps(database)) {
        remember(std::move(trap));
    }
}

void TrapDetector::remember(Trap trap) {
    if (!limit_) {
        return;
    }
    const TrapKey key = trap.key();
    if (const auto url = Url::parse(trap.example);
        url && trap.kind == TrapKind::near_identical && !traps_.contains(key)) {
        sampler_for(url->host()).traps.push_back(key);
    }
    traps_.insert_or_assign(key, std::move(trap));
}

void TrapDetector::remember(std::string_view url) {
    if (const auto parsed = limit_ && url.contains('?') ? Url::parse(url) : std::nullopt) {
        parameters_.add(*parsed);
        queried_paths_.set(hash_of_path(*parsed), 1);
    }
}

std::optional<Trap> TrapDetector::suspect(const Url& url, const Url& referrer) const {
    if (const auto segment = repeated_segment(url)) {
        return suspicion(TrapKind::repeating_path, url, fmt::format("/*/{0}/*/{0}/*", *segment));
    }
    if (url == referrer) {
        return std::nullopt;
    }
    if (nests_short_segments(url, referrer)) {
        return suspicion_of_top_folder(TrapKind::repeating_path, url);
    }
    if (const CalendarStep step = calendar_step(url, referrer, now_); step != CalendarStep::none) {
        const std::string_view mark = step == CalendarStep::backwards ? backwards_mark : "";
        return suspicion(TrapKind::calendar, url, shape_of(url).append(mark));
    }
    if (url.path() == referrer.path()) {
        const bool recombines =
            parameters_.are_recombined_in(url) && !is_other_page_of(url, referrer);
        return recombines
                   ? std::optional(suspicion(TrapKind::facets, url, fmt::format("{}?", url.path())))
                   : std::nullopt;
    }
    const auto is_known = [this](std::string_view href) {
        return frontier_.has_queued(key_of(href));
    };
    if (extends_by_known_part(url, referrer, is_known) ||
        combines_known_parts(url, referrer, is_known)) {
        return suspicion_of_top_folder(TrapKind::facets, url);
    }
    return std::nullopt;
}

const Trap* TrapDetector::holding(const Step& step, bool is_final) {
    if (traps_.empty()) {
        return nullptr;
    }
    const Url referrer = referrer_of(step);
    const std::optional<Trap> by_form = suspect(step.url, referrer);
    Trap* trap = by_form ? find(by_form->key()) : nullptr;
    if (!trap || !is_closed(*trap)) {
        trap = holding_by_text(step, referrer, is_final);
    }
    trap = trap ? trap : holding_by_body(step.url);
    trap = trap ? trap : holding_by_family(step.url, is_final);
    if (trap) {
        ++trap->held;
        trap->dropped += is_final ? 1 : 0;
    }
    return trap;
}

Trap* TrapDetector::holding_by_body(const Url& url) {
    Trap* trap = find(suspicion(TrapKind::identical, url, shape_of(url)).key());
    if (!trap || !is_closed(*trap)) {
        return nullptr;
    }
    // Any page may link to these URLs, so let one through now and then in case it is a real page.
    if (trap->held >= 8 && std::has_single_bit(trap->held)) {
        ++trap->held;
        return nullptr;
    }
    return trap;
}

Verdict TrapDetector::learn(const Step& step, const Yield& yield) {
    if (!limit_) {
        return {};
    }
    const Url referrer = referrer_of(step);
    const Novelty novelty = novelty_of(step, referrer, yield);
    const std::optional<TrapKey> by_form = learn_from_form(step, referrer, yield, novelty);
    const std::optional<TrapKey> by_family = learn_from_family(step, yield);
    const std::optional<TrapKey> by_body = learn_from_body(step, yield.is_repeat);
    Verdict verdict = learn_from_text(step, referrer, yield, novelty);
    if (Trap* trap = find(by_form);
        trap && trap->kind == TrapKind::calendar && trap->shapes.empty() && verdict.trap_of_links) {
        trap->shapes.push_back(shape_of(step.url));
        save_trap(database_, *trap);
    }
    for (const std::optional<TrapKey>& other : {by_form, by_body, by_family}) {
        verdict.trap = verdict.trap ? verdict.trap : other;
    }
    return verdict;
}

std::optional<TrapKey> TrapDetector::learn_from_form(const Step& step, const Url& referrer,
                                                     const Yield& yield, Novelty novelty) {
    std::optional<Trap> suspected = suspect(step.url, referrer);
    parameters_.add(step.url);
    if (!suspected) {
        return std::nullopt;
    }
    const TrapKind kind = suspected->kind;
    const bool finds_new_pages = std::ranges::any_of(yield.new_links, [&](const Url* link) {
        return !suspect(*link, step.url) && !is_other_page_of(*link, step.url) &&
               (kind != TrapKind::calendar || !is_dated(*link));
    });
    const bool repeats = kind == TrapKind::repeating_path;
    if (finds_new_pages && !repeats) {
        if (Trap* trap = find(suspected->key())) {
            cancel_strikes(*trap, strikes_cancelled);
        }
        return std::nullopt;
    }
    if (looks_like_a_real_site(*suspected, step, referrer, yield) ||
        (kind == TrapKind::calendar && passes_as_an_event(step.url, novelty))) {
        return std::nullopt;
    }
    Trap& trap = find_or_add(std::move(*suspected), step);
    strike(trap, repeats ? weight_of_repeating : 1);
    return trap.key();
}

/// Whether a page that found nothing new still looks like part of a real site, so is not a strike.
bool TrapDetector::looks_like_a_real_site(const Trap& suspected, const Step& step,
                                          const Url& referrer, const Yield& yield) {
    if (suspected.kind == TrapKind::repeating_path) {
        return std::ranges::none_of(yield.new_links, [&](const Url* link) {
            return repeated_segment(*link) || nests_short_segments(*link, step.url);
        });
    }
    if (suspected.kind != TrapKind::facets) {
        return false;
    }
    // Translations and versions of a site share their paths too, but do not go on branching.
    if (step.url.path() != referrer.path()) {
        return yield.new_links.empty();
    }
    // Filters also show few new links once most are known, but by then they have many strikes.
    const Trap* trap = find(suspected.key());
    return differs_only_in_numbers(step.url, referrer) &&
           yield.new_links.size() <= most_links_of_a_numbered_page &&
           (!trap || trap->strikes * 2 < *limit_);
}

std::optional<TrapKey> TrapDetector::learn_from_body(const Step& step, bool is_repeat) {
    if (!is_repeat && traps_.empty()) {
        return std::nullopt;
    }
    Trap suspected = suspicion(TrapKind::identical, step.url, shape_of(step.url));
    if (is_repeat) {
        Trap& trap = find_or_add(std::move(suspected), step);
        strike(trap);
        return trap.key();
    }
    if (Trap* trap = find(suspected.key())) {
        cancel_strikes(*trap, trap->strikes);
    }
    return std::nullopt;
}

Trap* TrapDetector::find(std::optional<TrapKey> key) {
    const auto found = key ? traps_.find(*key) : traps_.end();
    return found == traps_.end() ? nullptr : &found->second;
}

Trap& TrapDetector::find_or_add(Trap suspicion, const Step& step) {
    suspicion.site = step.site;
    suspicion.example = step.url.href();
    const TrapKey key = suspicion.key();
    return traps_.try_emplace(key, std::move(suspicion)).first->second;
}

void TrapDetector::strike(Trap& trap, int weight) {
    trap.strikes += weight;
    save_trap(database_, trap);
}

void TrapDetector::cancel_strikes(Trap& trap, int strikes) {
    // Strikes past the limit are discarded, so that finding a real page always reopens the trap.
    const int before = std::exchange(trap.strikes, std::min(trap.strikes, *limit_) - strikes);
    if (trap.strikes > 0) {
        save_trap(database_, trap);
        return;
    }
    const TrapKey key = trap.key();
    if (before > 0) {
        delete_trap(database_, key);
    }
    traps_.erase(key);
}

/// By its URLs a real archive looks like a calendar's past, and empty calendars are caught by their
/// text anyway. So the past closes only if the future has closed, with text that kept varying.
bool TrapDetector::may_be_an_archive(const Trap& trap) const {
    if (trap.kind != TrapKind::calendar || !trap.pattern.ends_with(backwards_mark)) {
        return false;
    }
    const Trap outwards{
        .kind = TrapKind::calendar,
        .pattern = trap.pattern.substr(0, trap.pattern.size() - backwards_mark.size())};
    const auto found = traps_.find(outwards.key());
    return found == traps_.end() || found->second.strikes < *limit_ ||
           !found->second.shapes.empty();
}

bool TrapDetector::is_closed(const Trap& trap) const {
    return trap.strikes >= limit_of(trap) && !may_be_an_archive(trap);
}

bool TrapDetector::is_closed(TrapKey key) const {
    const auto found = traps_.find(key);
    return found != traps_.end() && is_closed(found->second);
}

std::vector<Trap> TrapDetector::active_traps() const {
    std::vector<Trap> closed;
    for (const auto& [key, trap] : traps_) {
        if (trap.held > 0 && is_closed(trap)) {
            closed.push_back(trap);
        }
    }
    std::ranges::sort(closed, [](const Trap& a, const Trap& b) {
        return std::tie(b.held, a.pattern) < std::tie(a.held, b.pattern);
    });
    return closed;
}

}  // namespace amble::traps
