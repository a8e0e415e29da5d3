#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace amble::audit {

/// One rule of a /.well-known/tdmrep.json.
struct Reservation {
    std::string location;
    bool is_reserved = false;
};

std::vector<Reservation> read_tdmrep(std::string_view json);

}  // namespace amble::audit
