#pragma once

#include <compare>
#include <cstdint>
#include <functional>

namespace amble {

/// A number that names one kind of thing, and cannot be passed as another kind's.
template <class Tag, class Number = std::uint32_t>
struct Id {
    Number value = 0;

    auto operator<=>(const Id&) const = default;
};

/// Numbers sites from 0, in the order that a workspace met them.
using SiteId = Id<struct SiteTag>;
/// Numbers a workspace's runs from 1.
using RunId = Id<struct RunTag, std::int64_t>;

}  // namespace amble

template <class Tag, class Number>
struct std::hash<amble::Id<Tag, Number>> {
    std::size_t operator()(amble::Id<Tag, Number> id) const noexcept {
        return std::hash<Number>{}(id.value);
    }
};
