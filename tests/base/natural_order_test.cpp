#include "base/natural_order.hpp"

#include <gtest/gtest.h>

#include <array>

namespace amble {
namespace {

TEST(NaturalOrder, TakesDigitsByTheirValue) {
    constexpr auto sorted = std::to_array<std::string_view>(
        {"", "/p", "/p02", "/p2", "/p2/a", "/p10", "/p99999999999999999999999", "/pa", "/é"});
    for (std::size_t a = 0; a < sorted.size(); ++a) {
        for (std::size_t b = 0; b < sorted.size(); ++b) {
            EXPECT_EQ(compare_naturally(sorted.at(a), sorted.at(b)) <=> 0, a <=> b)
                << a << " " << b;
        }
    }
}

}  // namespace
}  // namespace amble
