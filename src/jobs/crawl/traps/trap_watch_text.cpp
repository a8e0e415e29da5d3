// The traps that show only in their text: pages that say nothing new, and lead to more.

#include <fmt/core.h>

#include "base/hash.hpp"
#include "formats/url/domain.hpp"
#include "jobs/crawl/traps/calendar.hpp"
#include "jobs/crawl/traps/trap_watch.hpp"

namespace amble::traps {
namespace {

// Counted in pages that bring new links.
constexpr int looks_in_a_round = 5;
constexpr int looks_after_a_find = 20;
constexpr int pages_of_rest = 20;

constexpr std::size_t most_shapes = 16;
constexpr std::size_t most_traps_a_domain = 64;
/// A larger page is read only if it is under suspicion.
constexpr Bytes largest_looked_at = kilobytes(600);

}  // namespace

TrapWatch::Lookout& TrapWatch::lookout_for(std::string_view host) {
    return lookouts_[hash64(registrable_domain(host))];
}

/// That of its referrer. If the referrer was never looked at, one that both of them resemble.
Trap* TrapWatch::trap_by_text(const Step& step, const Url& referrer) {
    if (Trap* inherited = find(step.provenance.trap); inherited || traps_.empty()) {
        return inherited;
    }
    std::vector<TrapKey>& keys = lookout_for(step.url.host()).traps;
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

Trap* TrapWatch::holding_by_text(const Step& step, const Url& referrer, bool is_final) {
    Trap* trap = trap_by_text(step, referrer);
    if (!trap || !is_closed(*trap)) {
        return nullptr;
    }
    // Lists that say nothing may still lead to real pages, so there are some more tries: first for
    // URLs of another shape, and at the end for those that only resemble the trap.
    const bool deserves_try =
        !trap->has_shape(shape_of(step.url)) || (is_final && step.provenance.trap != trap->key());
    return deserves_try && trap->strikes * 2 < *limit_ * 3 ? nullptr : trap;
}

Novelty TrapWatch::look(Lookout& lookout, std::string_view html, bool is_suspect) {
    if (!is_suspect && size_of(html) > largest_looked_at) {
        return Novelty::unknown;
    }
    if (!lookout.memory) {
        if (!is_suspect && lookout.rest-- > 0) {
            return Novelty::unknown;
        }
        lookout.memory = std::make_unique<TextMemory>();
        lookout.looks_left = looks_in_a_round;
    }
    const Novelty novelty = lookout.memory->read(html);
    if (novelty == Novelty::none) {
        lookout.looks_left = looks_after_a_find;
    } else if (--lookout.looks_left == 0) {
        lookout.memory.reset();
        lookout.rest = pages_of_rest;
    }
    return novelty;
}

Verdict TrapWatch::learn_from_text(const Step& step, const Url& referrer, const Yield& yield) {
    Trap* trap = trap_by_text(step, referrer);
    if (!trap && yield.new_links.empty()) {
        return {};
    }
    Lookout& lookout = lookout_for(step.url.host());
    // Only its text tells an empty calendar from an archive, and each month may bring thirty days.
    const Novelty novelty = look(lookout, yield.html, trap != nullptr || is_dated(step.url));
    if (novelty == Novelty::unknown) {
        return {.trap_of_links = step.provenance.trap};
    }
    if (novelty == Novelty::some) {
        if (trap) {
            make_good(*trap, strikes_made_good);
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
    // A page that a real one led to is no strike, however many there are: that list has an end.
    const std::string pattern = fmt::format("{}{}", step.url.authority(), shape);
    const TrapKey key =
        open_file_on({.kind = TrapKind::near_identical, .pattern = pattern, .shapes = {shape}},
                     step)
            .key();
    if (std::ranges::find(lookout.traps, key) == lookout.traps.end() &&
        lookout.traps.size() < most_traps_a_domain) {
        lookout.traps.push_back(key);
    }
    return {.trap_of_links = key};
}

}  // namespace amble::traps
