#include "engine/control/status.hpp"

namespace amble::control {

std::string_view name_of(State state) {
    return state_names.at(static_cast<std::size_t>(state));
}

void Status::stand_still(State new_state, std::string why) {
    state = new_state;
    reason = std::move(why);
    pages_per_second = requests_per_second = bytes_per_second = 0;
    time_left.reset();
    waiting_until.reset();
    if (has_ended()) {
        open = 0;
        pid.reset();
        pauses_at.reset();
    }
}

}  // namespace amble::control
