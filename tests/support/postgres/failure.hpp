#pragma once

#include <string>

#include "base/error.hpp"

namespace amble::test {

/// The message of the `Failure` that `act` throws, or "no failure".
std::string failure_of(const auto& act) {
    try {
        act();
    } catch (const Failure& failure) {
        return failure.error().message();
    }
    return "no failure";
}

}  // namespace amble::test
