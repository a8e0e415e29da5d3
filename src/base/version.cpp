#include "base/version.hpp"

namespace amble {

std::string_view version() {
    return AMBLE_VERSION;
}

}  // namespace amble
