#include "formats/metadata/byline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/dom/article/names.hpp"
#include "formats/dom/text.hpp"
#include "formats/metadata/metadata.hpp"
#include "formats/metadata/values.hpp"

namespace amble::metadata {
namespace {

using dom::Node;

bool is_about_something_else(Node element) {
    using dom::article::Purpose;
    constexpr int levels = 8;
    const bool is_microdata = element.has_attribute("itemprop");
    for (int level = 0; level < levels && element.depth() > 1; ++level) {
        const Purpose purpose = std::max(dom::article::purpose_of_names(element.value_of("class")),
                                         dom::article::purpose_of_names(element.value_of("id")));
        const std::string_view property = element.value_of("itemprop");
        const bool is_fact_in_table =
            element.is("td") && element.previous_element() && element.previous_element().is("th");
        const bool is_sidebar =
            element.is("aside") && !(is_microdata && element.parent().is("article"));
        if (purpose == Purpose::comments || is_fact_in_table || is_sidebar || element.is("nav") ||
            element.is("blockquote") || property == "review" || property == "comment" ||
            element.value_of("class").contains("related") || element.value_of("id") == "sidebar") {
            return true;
        }
        element = element.parent();
    }
    return false;
}

/// The first value that `read` finds in a small element which `is_marked` accepts.
template <class IsMarked, class Read>
std::string first_value(const dom::Document& document, IsMarked is_marked, Read read) {
    constexpr std::uint32_t most_nodes = 40;
    int tries_left = 30;
    for (const Node node : document.nodes()) {
        if (node.attributes().empty() || node.size() > most_nodes || node.depth() < 2 ||
            !is_marked(node)) {
            continue;
        }
        if (std::string value = is_about_something_else(node) ? "" : read(node);
            !value.empty() || --tries_left == 0) {
            return value;
        }
    }
    return {};
}

bool marks_author(Node element) {
    const std::string_view classes = element.value_of("class");
    return element.value_of("itemprop") == "author" ||
           (element.is("a") && element.value_of("rel").contains("author")) ||
           classes.contains("author") || classes.contains("byline") || classes.contains("Byline");
}

/// A byline often has a date or a biography too, and the name in an element of its own.
std::string name_in(Node byline) {
    constexpr std::size_t longest = 60;
    const auto is_name = [](Node node) {
        return node.value_of("itemprop") == "name" || node.value_of("class") == "fn" ||
               node.value_of("class").contains("name") || (node.is("a") && node.size() == 2);
    };
    const dom::NodeRange nodes = byline.subtree();
    const auto inner = std::ranges::find_if(nodes, is_name);
    const Node name = inner == nodes.end() ? byline : *inner;
    const std::string text =
        name.is("meta") ? std::string(name.value_of("content")) : dom::visible_text(name);
    Authors authors;
    if (text.size() <= longest && !text.contains('\n') &&
        std::ranges::count_if(text, is_digit) < 4) {
        authors.add(text);
    }
    return authors.joined();
}

/// As in "Published on: June 25, 2024" or "25.06.2024 | Ann". A day of change does not count.
std::string day_among_words(std::string_view line) {
    constexpr std::size_t longest = 100;
    const std::string lower = line.size() <= longest ? lowercase(line) : "";
    const std::size_t change =
        std::min({lower.find("update"), lower.find("modif"), lower.find("aktualisiert")});
    const std::vector<std::string_view> words =
        split(std::string_view(lower).substr(0, change), " ,|");
    for (std::size_t at = 0; at < words.size(); ++at) {
        // A bare number may be anything.
        std::string day = std::ranges::all_of(words[at], is_digit) ? "" : day_of(words[at]);
        if (day.empty() && at + 2 < words.size() && words[at + 2].size() == 4 &&
            is_alpha(words[at].front()) != is_alpha(words[at + 1].front())) {
            day = day_of(fmt::format("{} {} {}", words[at], words[at + 1], words[at + 2]));
        }
        if (!day.empty()) {
            return day;
        }
    }
    return {};
}

std::string day_in(Node element) {
    for (const std::string_view name : {"datetime", "content", "title"}) {
        if (std::string day = day_of(element.value_of(name)); !day.empty()) {
            return day;
        }
    }
    const std::string line = one_line(element.text());
    const std::string day = day_of(line);
    return day.empty() ? day_among_words(line) : day;
}

bool marks_publication(Node element) {
    return element.value_of("itemprop").contains("datePublished") ||
           element.has_attribute("pubdate") || element.value_of("class").contains("published");
}

bool marks_date(Node element) {
    const std::string_view classes = element.value_of("class");
    const bool is_of_change = classes.contains("update") || classes.contains("modif") ||
                              element.value_of("itemprop") == "dateModified";
    return !is_of_change && (element.is("time") || classes.contains("date"));
}

}  // namespace

std::string shown_author(const dom::Document& document) {
    return first_value(document, marks_author, name_in);
}

std::string shown_day(const dom::Document& document) {
    const std::string marked = first_value(document, marks_publication, day_in);
    return marked.empty() ? first_value(document, marks_date, day_in) : marked;
}

}  // namespace amble::metadata
