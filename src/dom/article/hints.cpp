#include "dom/article/hints.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace amble::dom::article {
namespace {

class Vocabulary {
public:
    explicit Vocabulary(std::string_view words) : words_(split(words, " ")) {}

    bool has(std::string_view word) const {
        return std::ranges::find(words_, word) != words_.end();
    }
    /// Anywhere, since names run words together: "mainnav", "sidebar2".
    bool occurs_in(std::string_view name) const {
        return !name.empty() && std::ranges::any_of(words_, [&](std::string_view word) {
            return name.contains(word);
        });
    }

private:
    std::vector<std::string_view> words_;
};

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
    static const Vocabulary inside("article blog body content entry main page post story text");
    static const Vocabulary beside(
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
    static const Vocabulary furniture(
        "-ad- advert banner breadcrumb comment community consent cookie disqus extra footer gdpr "
        "header menu pager pagination popup related replies rss sidebar social sponsor "
        "supplemental");
    // A wrapper is often named after all that it holds: "content-and-sidebar".
    static const Vocabulary wrapper("and article body column content main");
    const std::string names = names_of(element);
    return furniture.occurs_in(names) && !wrapper.occurs_in(names);
}

bool is_declared_furniture(Node element) {
    static const Vocabulary roles(
        "alert alertdialog complementary contentinfo dialog menu menubar navigation search");
    return element.is("nav") || element.is("dialog") || roles.has(element.value_of("role")) ||
           element.value_of("aria-hidden") == "true";
}

bool is_named_as_byline(Node element) {
    static const Vocabulary byline("author byline dateline");
    return element.value_of("rel") == "author" || element.value_of("itemprop") == "author" ||
           byline.occurs_in(names_of(element));
}

bool is_named_as_sharing(Node element) {
    static const Vocabulary sharing("share sharing");
    const std::string names = names_of(element);
    return sharing.occurs_in(names) &&
           std::ranges::any_of(split(names, " -_"),
                               [](std::string_view word) { return sharing.has(word); });
}

bool is_heading(Node node) {
    const std::string_view tag = node.tag();
    return tag.size() == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6';
}

bool is_list(Node node) {
    return node.is("ul") || node.is("ol");
}

}  // namespace amble::dom::article
