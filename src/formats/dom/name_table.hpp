#pragma once

#include <bit>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace amble::dom {

/// A fixed map from short names, such as tags, quick enough to be asked about every element.
template <class Value>
class NameTable {
public:
    /// Each value comes with a literal that lists its names, with spaces between them.
    NameTable(std::initializer_list<std::pair<Value, std::string_view>> groups) {
        std::vector<Slot> entries;
        for (const auto& [value, names] : groups) {
            for (const std::string_view name : split(names, " ")) {
                entries.push_back({name, value});
            }
        }
        slots_.resize(std::bit_ceil(4 * entries.size()));
        for (const Slot& entry : entries) {
            slots_[place_of(entry.name)] = entry;
        }
    }

    /// `Value{}` for a name that is not listed.
    Value operator[](std::string_view name) const {
        return name.empty() ? Value{} : slots_[place_of(name)].value;
    }

private:
    struct Slot {
        std::string_view name;
        Value value{};
    };

    /// The slot that holds `name`, or the free one where it would go.
    std::size_t place_of(std::string_view name) const {
        const auto byte = [name](std::size_t at) -> std::size_t {
            return static_cast<unsigned char>(name[at]);
        };
        std::size_t at = (byte(0) * 131) + (byte(name.size() / 2) * 31) +
                         (byte(name.size() - 1) * 7) + (name.size() * 61);
        for (at &= slots_.size() - 1; !slots_[at].name.empty() && slots_[at].name != name;) {
            at = (at + 1) & (slots_.size() - 1);
        }
        return at;
    }

    std::vector<Slot> slots_;
};

}  // namespace amble::dom
