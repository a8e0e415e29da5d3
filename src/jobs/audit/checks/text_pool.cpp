#include "jobs/audit/checks/text_pool.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace amble::audit {
namespace {

constexpr std::size_t block_size = 65'536;

}  // namespace

TextPool::TextPool() : texts_(1), slots_(64) {}

TextId TextPool::add(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    if (texts_.size() * 3 > slots_.size() * 2) {
        grow();
    }
    std::uint32_t& slot = slots_[slot_for(text)];
    if (slot == 0) {
        slot = static_cast<std::uint32_t>(texts_.size());
        texts_.push_back(keep(text));
    }
    return {slot};
}

std::optional<TextId> TextPool::find(std::string_view text) const {
    const std::uint32_t slot = slots_[slot_for(text)];
    return slot != 0 || text.empty() ? std::optional(TextId{slot}) : std::nullopt;
}

std::size_t TextPool::slot_for(std::string_view text) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash64(text) & mask;
    while (slots_[at] != 0 && texts_[slots_[at]] != text) {
        at = (at + 1) & mask;
    }
    return at;
}

std::string_view TextPool::keep(std::string_view text) {
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < text.size()) {
        blocks_.emplace_back().reserve(std::max(block_size, text.size()));
    }
    std::string& block = blocks_.back();
    block.append(text);
    return std::string_view(block).substr(block.size() - text.size());
}

void TextPool::grow() {
    slots_.assign(slots_.size() * 2, 0);
    for (std::uint32_t id = 1; id < texts_.size(); ++id) {
        slots_[slot_for(texts_[id])] = id;
    }
}

}  // namespace amble::audit
