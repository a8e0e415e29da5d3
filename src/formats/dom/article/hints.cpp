#include "formats/dom/article/hints.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::dom::article {
namespace {

/// Only the start of an endless name is read.
std::string name_from(Node element, std::string_view attribute) {
    constexpr std::size_t longest = 512;
    return lowercase(element.value_of(attribute).substr(0, longest));
}

std::string names_of(Node element) {
    const std::string id = name_from(element, "id");
    return id.empty() ? name_from(element, "class") : id + ' ' + name_from(element, "class");
}

int weight_of(std::string_view name) {
    static const WordSet inside("article blog body content entry main page post story text");
    static const WordSet beside(
        "-ad- advert banner comment contact cookie footer gdpr hidden masthead media meta "
        "newsletter promo related scroll share shopping sidebar sponsor tags widget");
    constexpr int step = 25;
    return (inside.occurs_in(name) ? step : 0) - (beside.occurs_in(name) ? step : 0);
}

}  // namespace

int name_weight(Node element) {
    return weight_of(name_from(element, "class")) + weight_of(name_from(element, "id"));
}

bool is_named_as_furniture(Node element) {
    static const WordSet furniture(
        "-ad- advert banner breadcrumb comment community consent cookie disqus extra footer gdpr "
        "header menu pager pagination popup related replies rss sidebar social sponsor "
        "supplemental");
    // A wrapper is often named after all that it holds: "content-and-sidebar".
    static const WordSet wrapper("and article body column content main");
    const std::string names = names_of(element);
    return furniture.occurs_in(names) && !wrapper.occurs_in(names);
}

bool is_declared_furniture(Node element) {
    static const WordSet roles(
        "alert alertdialog complementary contentinfo dialog menu menubar navigation search");
    return element.is("nav") || element.is("dialog") || roles.has(element.value_of("role")) ||
           element.value_of("aria-hidden") == "true";
}

bool is_named_as_byline(Node element) {
    static const WordSet byline("author byline dateline");
    return element.value_of("rel") == "author" || element.value_of("itemprop") == "author" ||
           byline.occurs_in(names_of(element));
}

bool is_named_as_sharing(Node element) {
    static const WordSet sharing("share sharing");
    const std::string names = names_of(element);
    return sharing.occurs_in(names) &&
           std::ranges::any_of(split(names, " -_"),
                               [](std::string_view word) { return sharing.has(word); });
}

bool is_list(Node node) {
    return node.is("ul") || node.is("ol");
}

}  // namespace amble::dom::article
