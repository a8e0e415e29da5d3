// Traps that only their text reveals: pages that have nothing new, but link to more pages.

#include <fmt/core.h>

#include "base/hash.hpp"
#include "formats/url/domain.hpp"
#include "jobs/crawl/traps/calendar.hpp"
#include "jobs/crawl/traps/trap_detector.hpp"

namespace amble::traps {
namespace {

// These three count only pages that have new links.
constexpr int samples_in_a_round = 5;
constexpr int samples_after_a_repeat = 20;
constexpr int pages_between_rounds = 20;

constexpr std::size_t most_shapes = 16;
constexpr std::size_t most_traps_a_domain = 64;
/// A larger page is read only if it is under suspicion.
constexpr Bytes largest_sampled = kilobytes(600);

}  // namespace

TrapDetector::TextSampler& TrapDetector::sampler_for(std::string_view host) {
    return samplers_[hash64(registrable_domain(host))];
}

/// The trap inherited from the referrer. Failing that, one whose shapes match both URLs.
Trap* TrapDetector::trap_by_text(const Step& step, const Url& referrer) {
    if (Trap* inherited = find(step.provenance.trap); inherited || traps_.empty()) {
        return inherited;
    }
    std::vector<TrapKey>& keys = sampler_for(step.url.host()).traps;
    std::erase_if(keys, [this](TrapKey key) { return !traps_.contains(key); });
    for (const TrapKey key : keys) {
        Trap& trap = traps_.at(key);
        if (trap.site == step.site && trap.has_shape(shape_of(step.url)) &&
            trap.has_shape(shape_of(referrer))) {
            return &trap;
        }
    }
    return nullptr;
}

Trap* TrapDetector::holding_by_text(const Step& step, const Url& referrer, bool is_final) {
    Trap* trap = trap_by_text(step, referrer);
    if (!trap || !is_closed(*trap)) {
        return nullptr;
    }
    // Lists without new text may still lead to real pages, so allow a few more tries: first for
    // URLs of another shape, and at the end of the crawl for those that only resemble the trap.
    const bool deserves_try =
        !trap->has_shape(shape_of(step.url)) || (is_final && step.provenance.trap != trap->key());
    return deserves_try && trap->strikes * 2 < *limit_ * 3 ? nullptr : trap;
}

Novelty TrapDetector::sample(TextSampler& sampler, std::string_view html, bool is_suspect) {
    if (!is_suspect && size_of(html) > largest_sampled) {
        return Novelty::unknown;
    }
    if (!sampler.memory) {
        if (!is_suspect && sampler.pages_to_skip-- > 0) {
            return Novelty::unknown;
        }
        sampler.memory = std::make_unique<TextMemory>();
        sampler.samples_left = samples_in_a_round;
    }
    const Novelty novelty = sampler.memory->read(html);
    if (novelty == Novelty::none) {
        sampler.samples_left = samples_after_a_repeat;
    } else if (--sampler.samples_left == 0) {
        sampler.memory.reset();
        sampler.pages_to_skip = pages_between_rounds;
    }
    return novelty;
}

Novelty TrapDetector::novelty_of(const Step& step, const Url& referrer, const Yield& yield) {
    const bool is_in_trap = trap_by_text(step, referrer) != nullptr;
    if (!is_in_trap && yield.new_links.empty() && !is_dated(step.url)) {
        return Novelty::unknown;
    }
    // Read all dated pages: only text tells an empty calendar, 30 URLs a month, from an archive.
    return sample(sampler_for(step.url.host()), yield.html, is_in_trap || is_dated(step.url));
}

Verdict TrapDetector::learn_from_text(const Step& step, const Url& referrer, const Yield& yield,
                                      Novelty novelty) {
    Trap* trap = trap_by_text(step, referrer);
    if (!trap && yield.new_links.empty()) {
        return {};
    }
    if (novelty == Novelty::unknown) {
        return {.trap_of_links = step.provenance.trap};
    }
    if (novelty != Novelty::none) {
        if (trap) {
            cancel_strikes(*trap, strikes_cancelled);
        }
        return {};
    }
    const std::string shape = shape_of(step.url);
    if (trap) {
        if (!trap->has_shape(shape) && trap->shapes.size() < most_shapes) {
            trap->shapes.push_back(shape);
        }
        strike(*trap);
        return {trap->key(), trap->key()};
    }
    // A page linked from a real page opens a trap but is not a strike, since such pages are finite.
    const std::string pattern = fmt::format("{}{}", step.url.authority(), shape);
    const TrapKey key =
        find_or_add({.kind = TrapKind::near_identical, .pattern = pattern, .shapes = {shape}}, step)
            .key();
    TextSampler& sampler = sampler_for(step.url.host());
    if (std::ranges::find(sampler.traps, key) == sampler.traps.end() &&
        sampler.traps.size() < most_traps_a_domain) {
        sampler.traps.push_back(key);
    }
    return {.trap_of_links = key};
}

}  // namespace amble::traps
