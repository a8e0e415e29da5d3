#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace amble {

/// Chooses the hosts whose connections stay open, when there is not room for all.
///
/// libcurl would keep each and close the oldest. In a crawl that goes round more hosts than there
/// is room for, that is always the one that is needed next: none is used again, and each request
/// pays for a search. Here a host keeps its slot for as long as it is in use.
class KeptHosts {
public:
    /// A slot that was unused for this long is free.
    static constexpr Duration lapse = 60s;

    explicit KeptHosts(std::size_t places);

    /// Notes a request, and says whether its connection is to be kept.
    bool admit(std::string_view host, Time now);

private:
    struct Place {
        std::uint64_t host = 0;
        Time used_at = Time::min();
    };

    std::vector<Place> places_;
    /// A ring of the hosts that were last refused a slot. One that returns while still in the ring
    /// is busy, and takes the slot of the least recently used host.
    std::vector<std::uint64_t> turned_away_;
    std::size_t next_turned_away_ = 0;
};

}  // namespace amble
