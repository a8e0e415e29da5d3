#include "engine/net/kept_hosts.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace amble {

KeptHosts::KeptHosts(std::size_t places) : places_(places), turned_away_((places / 8) + 1) {}

bool KeptHosts::admit(std::string_view host, Time now) {
    const std::uint64_t key = hash64(host);
    auto place = std::ranges::find(places_, key, &Place::host);
    if (place == places_.end()) {
        place = std::ranges::min_element(places_, {}, &Place::used_at);
        if (place->used_at > now - lapse && std::ranges::count(turned_away_, key) == 0) {
            turned_away_[next_turned_away_++ % turned_away_.size()] = key;
            return false;
        }
    }
    *place = {key, now};
    return true;
}

}  // namespace amble
