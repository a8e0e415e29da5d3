#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.hpp"

namespace amble::audit {

/// A text in a `TextPool`. The default is the empty text.
using TextId = Id<struct TextTag>;

/// Keeps each distinct text once, for about 24 bytes more than its length. Texts never move.
class TextPool {
public:
    TextPool();
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): moving a deque allocates.
    TextPool(TextPool&&) = default;
    TextPool& operator=(TextPool&&) = default;

    TextId add(std::string_view text);
    std::optional<TextId> find(std::string_view text) const;
    std::string_view operator[](TextId id) const { return texts_[id.value]; }
    /// Counts the empty text.
    std::size_t size() const { return texts_.size(); }

private:
    std::size_t slot_for(std::string_view text) const;
    std::string_view keep(std::string_view text);
    void grow();

    std::deque<std::string> blocks_;
    std::deque<std::string_view> texts_;
    /// Open addressing, with 0 for a free slot.
    std::vector<std::uint32_t> slots_;
};

}  // namespace amble::audit
