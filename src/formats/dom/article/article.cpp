#include "formats/dom/article/article.hpp"

#include "formats/dom/article/clutter.hpp"
#include "formats/dom/article/contract.hpp"
#include "formats/dom/article/headline.hpp"

namespace amble::dom {
namespace article {
namespace {

struct Attempt {
    Excerpt content;
    /// Without the headline.
    std::uint32_t body_length = 0;
    bool has_headline = false;
};

Attempt attempt(const Excerpt& page, Survey survey, std::string_view title) {
    Region region = find_region(survey, find_headline(page, survey, title));
    add_opening_of_contract(survey, region);
    Attempt found{.content = page, .has_headline = static_cast<bool>(region.headline)};
    found.content.keep_only(region.parts);
    drop_clutter(found.content, survey, region);
    walk(page.root(), [&](Node node) {
        found.body_length += node.is_text() && found.content.has(node) ? survey[node].length : 0;
        return found.content.has(node) && node != region.headline;
    });
    return found;
}

/// In a forum the comments are all that there is. Returns whether the page has many.
bool take_comments_for_content(Survey& survey) {
    constexpr std::uint32_t a_discussion = 500;
    bool is_discussion = false;
    for (const Node element : survey.elements()) {
        if (Facts& facts = survey[element]; facts.purpose == Purpose::comments) {
            is_discussion = is_discussion || facts.prose > a_discussion;
            facts.purpose = facts.is_declared ? Purpose::furniture : Purpose::unknown;
        }
    }
    return is_discussion;
}

}  // namespace
}  // namespace article

Excerpt find_article(const Excerpt& page, std::string_view title) {
    constexpr std::uint32_t next_to_nothing = 150;
    article::Survey survey(page);
    if (survey.elements().empty()) {
        return page;
    }
    article::Attempt found = article::attempt(page, std::move(survey), title);
    if (found.body_length < next_to_nothing) {
        if (article::Survey afresh(page); article::take_comments_for_content(afresh)) {
            found = article::attempt(page, std::move(afresh), title);
        }
    }
    if (found.body_length == 0 && !found.has_headline) {
        return page;
    }
    return std::move(found.content);
}

}  // namespace amble::dom
