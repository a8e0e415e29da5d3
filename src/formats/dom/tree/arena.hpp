#pragma once

#include <algorithm>
#include <memory_resource>
#include <string_view>

namespace amble::dom::tree {

/// Memory that is freed all at once, for attribute lists and for text that differs from its source.
class Arena {
public:
    /// The items are not yet constructed.
    template <class T>
    T* allocate(std::size_t count) {
        return static_cast<T*>(memory_.allocate(count * sizeof(T), alignof(T)));
    }

    std::string_view keep(std::string_view text) {
        char* kept = allocate<char>(text.size());
        std::ranges::copy(text, kept);
        return {kept, text.size()};
    }

private:
    static constexpr std::size_t first_block = 16384;

    std::pmr::monotonic_buffer_resource memory_{first_block};
};

}  // namespace amble::dom::tree
