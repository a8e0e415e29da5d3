#include "base/natural_order.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace amble {
namespace {

/// Takes the digits off the front. What it gives sorts as their value does, however large.
std::pair<std::size_t, std::string_view> take_number(std::string_view& text) {
    std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return {digits.size(), digits};
}

}  // namespace

int compare_naturally(std::string_view a, std::string_view b) {
    const int plainly = a.compare(b);
    while (!a.empty() && !b.empty()) {
        if (is_digit(a.front()) && is_digit(b.front())) {
            if (const auto order = take_number(a) <=> take_number(b); std::is_neq(order)) {
                return std::is_lt(order) ? -1 : 1;
            }
        } else if (a.front() == b.front()) {
            a.remove_prefix(1);
            b.remove_prefix(1);
        } else {
            return a.compare(b);
        }
    }
    return a.empty() && b.empty() ? plainly : a.compare(b);
}

}  // namespace amble
