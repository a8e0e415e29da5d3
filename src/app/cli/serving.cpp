#include "app/cli/serving.hpp"

#include <fmt/core.h>

#include <thread>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace amble::cli {

Result<int> parse_port(std::string_view text) {
    const auto number = parse_unsigned(trim(text));
    if (!number || *number > UINT16_MAX) {
        return bad_input(fmt::format("{} is not a port", in_quotes(text)),
                         "give a number up to 65535, or 0 for any that is free");
    }
    return static_cast<int>(*number);
}

void wait_for_interrupt(const std::atomic<bool>& interrupt) {
    while (!interrupt) {
        std::this_thread::sleep_for(100ms);
    }
}

}  // namespace amble::cli
