#include "formats/dom/article/article.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "formats/dom/article/content_scorer.hpp"
#include "formats/dom/article/hints.hpp"
#include "formats/dom/article/measure.hpp"

namespace amble::dom {
namespace article {
namespace {

/// An attempt that finds this much text is believed.
constexpr std::uint32_t convincing_length = 500;
/// With no more than this the page has no article.
constexpr std::uint32_t shortest_article = 140;
constexpr std::uint32_t longest_byline = 100;
constexpr std::uint32_t longest_headline = 300;

/// Any of these rules can cost an unusual page its article, so later attempts do without them.
struct Rules {
    bool drops_named_furniture = true;
    bool trusts_names = true;
    bool drops_clutter = true;
};

constexpr std::array<Rules, 4> attempts{{
    {true, true, true},
    {false, true, true},
    {false, false, true},
    {false, false, false},
}};

/// In a table or in code a name such as "header" or "comment" describes content.
bool is_in_table_or_code(Node node) {
    constexpr int levels = 4;
    for (int level = 0; level < levels && node.parent(); ++level) {
        node = node.parent();
        if (node.is("table") || node.is("code") || node.is("pre")) {
            return true;
        }
    }
    return false;
}

bool may_be_furniture(Node element) {
    return element.depth() > 1 && !element.is("a") && !element.is("main") &&
           !is_in_table_or_code(element);
}

void drop_furniture(Excerpt& page, const Rules& rules) {
    walk(page.root(), [&](Node node) {
        if (!page.has(node) || node.is_text()) {
            return false;
        }
        if (node.is("noscript") || is_declared_furniture(node) ||
            (rules.drops_named_furniture && may_be_furniture(node) &&
             is_named_as_furniture(node))) {
            page.drop(node);
        }
        return page.has(node);
    });
}

bool repeats_title(Node heading, std::string_view title) {
    const std::string text = lowercase(collapse_spaces(heading.text()));
    return text.size() * 3 > title.size() && title.contains(text);
}

/// The headline and the byline are about the article, not part of it.
void drop_credits(Excerpt& page, std::string_view title) {
    const Measures measures(page);
    const std::string wanted = lowercase(title.substr(0, longest_headline));
    bool found_headline = false;
    bool found_byline = false;
    walk(page.root(), [&](Node node) {
        const std::uint32_t length = measures[node].length;
        if (node.is_text() || length == 0) {
            return false;
        }
        const bool is_headline = (node.is("h1") || node.is("h2")) && length < longest_headline;
        if (!found_headline && is_headline && repeats_title(node, wanted)) {
            found_headline = true;
            page.drop(node);
        } else if (!found_byline && length < longest_byline && is_named_as_byline(node)) {
            found_byline = true;
            page.drop(node);
        }
        return page.has(node) && !is_headline;
    });
}

/// What is no part of an article even when it stands in the middle of one.
bool is_aside(Node element, const Measure& measure, int weight) {
    const bool is_control = element.is("button") || element.is("select") || element.is("textarea");
    return is_control || element.is("aside") || element.is("footer") || element.is("object") ||
           ((element.is("h1") || element.is("h2")) && weight < 0) ||
           (measure.length < convincing_length && is_named_as_sharing(element));
}

/// Whether a container holds links, pictures or a form rather than prose.
bool is_clutter(Node element, const Measure& measure, int weight) {
    constexpr std::uint32_t commas_of_prose = 10;
    if (measure.data_tables > 0 || element.parent().is("td") || element.parent().is("code")) {
        return false;
    }
    if (weight < 0 || measure.commas >= commas_of_prose) {
        return weight < 0;
    }
    const bool is_gallery = measure.images > 1 && measure.paragraphs * 2 < measure.images;
    if (is_gallery || measure.fields > measure.paragraphs / 3) {
        return true;
    }
    if (weight > 0) {
        return measure.link_density() > 0.5;
    }
    const bool is_mostly_list = measure.share(measure.in_lists) > 0.9;
    const bool is_paragraph = measure.paragraphs == 1 && measure.blocks == 1;
    return !is_mostly_list && measure.link_density() > (is_paragraph ? 0.9 : 0.2);
}

bool is_container(Node element) {
    return element.is("div") || element.is("table") || element.is("ul") || element.is("form") ||
           element.is("fieldset");
}

struct Attempt {
    Excerpt article;
    std::uint32_t length = 0;
};

Attempt attempt(Excerpt page, std::string_view title, const Rules& rules) {
    drop_furniture(page, rules);
    drop_credits(page, title);
    const std::vector<Node> parts =
        ContentScorer(page, Measures(page), rules.trusts_names).article_parts();
    if (parts.empty()) {
        return {std::move(page)};
    }
    page.keep_only(parts);
    const std::uint32_t parts_depth = parts.front().depth();
    const Measures kept(page, [&](Node element, const Measure& measure) {
        if (element.depth() < parts_depth ||
            (element.depth() == parts_depth && parts.size() == 1)) {
            return false;
        }
        const int weight = rules.trusts_names ? name_weight(element) : 0;
        return is_aside(element, measure, weight) ||
               (rules.drops_clutter && is_container(element) &&
                is_clutter(element, measure, weight));
    });
    const std::uint32_t length = kept[page.root()].length;
    return {std::move(page), length};
}

/// For a page with too little prose to vote: its `main` element if it has one, or else all of it.
Excerpt declared_main(Excerpt page) {
    const Measures measures(page);
    for (const Node node : page.root().subtree()) {
        if ((node.is("main") || node.value_of("role") == "main") && measures[node].length > 0) {
            page.keep_only(std::array{node});
            break;
        }
    }
    return page;
}

}  // namespace
}  // namespace article

Excerpt find_article(const Excerpt& page, std::string_view title) {
    article::Attempt best{page, article::shortest_article};
    for (const article::Rules& rules : article::attempts) {
        article::Attempt next = article::attempt(page, title, rules);
        if (next.length > best.length) {
            best = std::move(next);
        }
        if (best.length >= article::convincing_length) {
            break;
        }
    }
    const bool stands_out = best.length > article::shortest_article;
    return stands_out ? std::move(best.article) : article::declared_main(page);
}

}  // namespace amble::dom
