#include "formats/dom/article/labels.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::dom::article {
namespace {

/// In lower case, without the dashes or brackets round it.
std::string bare_words(std::string_view text) {
    const auto* const first = std::ranges::find_if(text, is_alpha);
    text.remove_prefix(static_cast<std::size_t>(first - text.begin()));
    while (!text.empty() && !is_alpha(text.back())) {
        text.remove_suffix(1);
    }
    return lowercase(text);
}

}  // namespace

Label label_of(Node block, const Facts& facts) {
    constexpr std::uint32_t longest_line = 200;
    constexpr std::uint32_t longest_credit = 120;
    constexpr std::uint32_t longest_label = 30;
    constexpr std::uint32_t most_nodes = 20;
    static const WordSet advertisements(
        "advertentie advertisement anzeige publicidad publicidade publicit reklama werbung");
    static const WordSet credits(
        "beitragsbild bild bilder bildquelle foto fotos image photo photograph photos titelbild");
    if (facts.length > longest_line || block.size() > most_nodes) {
        return Label::none;
    }
    const std::string text = block.text();
    const std::size_t colon = text.find(':');
    if (colon == std::string::npos) {
        return facts.length < longest_label && advertisements.has(bare_words(text)) ? Label::clutter
                                                                                    : Label::none;
    }
    const std::string label = bare_words(std::string_view(text).substr(0, colon));
    if (facts.length < longest_credit && credits.has(label)) {
        return Label::credit;
    }
    // The link's text is a headline, which is longer than a name, and is no path.
    const std::uint32_t plain = facts.length - facts.in_links;
    const bool points_elsewhere = facts.in_links > longest_label && plain < longest_label &&
                                  plain > 0 && label.size() <= plain + 3 &&
                                  facts.in_fragment_links == 0 && !text.contains('/');
    return points_elsewhere ? Label::clutter : Label::none;
}

}  // namespace amble::dom::article
