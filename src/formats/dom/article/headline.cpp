#include "formats/dom/article/headline.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"

namespace amble::dom::article {
namespace {

constexpr std::size_t longest_headline = 300;

/// Just the ASCII letters and digits, and the letters of other scripts. A title and its heading
/// often differ in their spaces, dashes and quotation marks.
void append_letters(std::string& letters, std::string_view text) {
    for (std::size_t at = 0; at < text.size() && letters.size() < 2 * longest_headline; ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (byte == 0xc2 || byte == 0xe2) {
            at += byte == 0xc2 ? 1 : 2;
        } else if (byte >= 0x80 || is_alnum(text[at])) {
            letters += to_lower(text[at]);
        }
    }
}

/// How much of `title` the heading repeats, from 0 to 1.
double likeness(const Excerpt& page, Node heading, std::string_view title) {
    std::string letters;
    for (const Node node : heading.subtree()) {
        if (node.is_text() && page.has(node)) {
            append_letters(letters, node.data());
        }
    }
    if (letters.empty() || title.empty()) {
        return 0;
    }
    constexpr std::size_t piece = 8;
    std::size_t shared = 0;
    for (std::size_t at = 0; at < letters.size(); at += piece) {
        const std::string_view part = std::string_view(letters).substr(at, piece);
        shared += title.contains(part) ? part.size() : 0;
    }
    return 2 * shared < letters.size()
               ? 0
               : std::min(1.0, static_cast<double>(shared) / static_cast<double>(title.size()));
}

/// As the site's name does.
bool links_home(Node heading) {
    const auto is_home = [](Node node) {
        const std::string_view href = node.is("a") ? node.value_of("href").substr(0, 200) : "";
        const std::size_t host = href.find("//");
        return href == "/" ||
               (host != std::string_view::npos && href.find('/', host + 2) >= href.size() - 1);
    };
    return is_home(heading.parent()) || std::ranges::any_of(heading.subtree(), is_home);
}

}  // namespace

Node find_headline(const Excerpt& page, const Survey& survey, std::string_view title) {
    constexpr std::uint32_t most_nodes = 60;
    constexpr int most_headings = 300;
    std::string wanted;
    append_letters(wanted, title);
    Node best;
    double best_score = 0.25;
    Node furniture;
    int headings = 0;
    for (const Node element : survey.elements()) {
        const Facts& facts = survey[element];
        if ((furniture && !furniture.contains(element)) || facts.kind == Kind::main) {
            furniture = {};
        }
        if (!furniture && facts.purpose >= Purpose::furniture) {
            furniture = element;
        }
        if (facts.kind != Kind::heading || facts.length == 0 || facts.length > longest_headline ||
            element.size() > most_nodes || ++headings > most_headings) {
            continue;
        }
        const double rank = (element.is("h1") ? 0.4 : 0) + (element.is("h2") ? 0.05 : 0);
        const double score = (likeness(page, element, wanted) + rank) * (furniture ? 0.7 : 1) *
                             (facts.in_links > 0 ? 0.9 : 1) * (links_home(element) ? 0.1 : 1);
        if (score > best_score) {
            best = element;
            best_score = score;
        }
    }
    return best;
}

}  // namespace amble::dom::article
