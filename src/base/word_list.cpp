#include "base/word_list.hpp"

#include <functional>

#include "base/text.hpp"

namespace amble {
namespace {

/// Searching for the first letter is quicker than splitting the list, since most words are not in
/// it.
bool has_entry(std::string_view list, char first, std::string_view word, const auto& are_equal) {
    for (std::size_t at = list.find(first); at < list.size(); at = list.find(first, at + 1)) {
        const std::size_t end = at + word.size();
        const bool is_whole = (at == 0 || list[at - 1] == ' ') &&
                              (end == list.size() || (end < list.size() && list[end] == ' '));
        if (is_whole && are_equal(list.substr(at, word.size()), word)) {
            return !word.contains(' ');
        }
    }
    return false;
}

}  // namespace

bool is_one_of(std::string_view word, std::string_view list) {
    return !word.empty() && has_entry(list, word.front(), word, std::equal_to());
}

bool is_listed(std::string_view word, std::string_view list) {
    return !word.empty() && has_entry(list, to_lower(word.front()), word, equals_ignoring_case);
}

}  // namespace amble
