#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "jobs/watch/compare/page_text.hpp"
#include "jobs/watch/digest/digest.hpp"

namespace amble::watch {

/// A reply with status 200 that is not the page: a firewall's refusal, a maintenance notice.
struct StandIn {
    /// The problem that it makes for now, and its detail.
    ProblemKind kind = ProblemKind::stand_in;
    std::string detail;
    /// The same for as long as the same one is served.
    std::uint64_t likeness = 0;

    static StandIn that_reads(const PageText& text);
};

/// Whether `after` has the shape of a stand-in for `before`: it is short, the page's content is
/// gone, and what is there is not the same page in fewer words. Both must be whole pages.
bool stands_in_for(const PageText& before, const PageText& after);

/// Whether it is blank, or says by its title or first line that it is an error.
bool reads_like_an_error(const PageText& text);

/// The bytes of all lines but the title and the frame.
std::size_t own_size(const PageText& text);

}  // namespace amble::watch
