#include "formats/dom/article/clutter.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/dom/article/labels.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::dom::article {
namespace {

/// The "¶" that links a heading to itself, or the arrow that leads back from a footnote.
bool is_permalink_mark(Node element, const Facts& facts) {
    static const WordSet marks("¶ # § 🔗 ⚓ ↑ ↩ ↩︎ ^");
    return facts.kind == Kind::link && facts.length <= 2 && element.size() <= 4 &&
           element.value_of("href").contains('#') && marks.has(trim(element.text()));
}

/// Null unless it has exactly one child that is an element.
Node only_element_in(Node parent) {
    const Node first = parent.first_child();
    const Node element = first && first.is_text() ? first.next_element() : first;
    return element && !element.next_element() ? element : Node();
}

class ClutterRemover {
public:
    ClutterRemover(Excerpt& content, Survey& survey, const Region& region)
        : content_(content),
          survey_(survey),
          region_(region),
          whole_(static_cast<const Amounts&>(survey[region.parts.front()])) {}

    /// Returns whether to go inside.
    bool enter(Node node) {
        if (node.is_text() || !content_.has(node)) {
            return false;
        }
        const Facts& facts = survey_[node];
        if (!is_protected(node)) {
            const Label label = may_be_label(node) ? label_of(node, facts) : Label::none;
            if (label == Label::clutter || says_it_is_clutter(node)) {
                content_.drop(node);
                open_.back().lost += facts;
                return false;
            }
            if (label == Label::credit || is_caption_of_picture(node)) {
                content_.mark_caption(node);
            }
        }
        const Open& outer = open_.back();
        open_.push_back({
            .block = is_inline(content_.layout(node)) ? outer.block : node,
            .is_in_heading = outer.is_in_heading || facts.kind == Kind::heading,
            .keeps_links = outer.keeps_links || keeps_links(node),
        });
        return true;
    }

    void leave(Node element) {
        Facts& facts = survey_[element];
        const Open closed = open_.back();
        open_.pop_back();
        const Amounts before = static_cast<const Amounts&>(facts);
        facts -= closed.lost;
        if (!is_protected(element) && looks_like_clutter(element, before, closed.keeps_links)) {
            content_.drop(element);
            open_.back().lost += before;
        } else {
            Open& outer = open_.back();
            outer.lost += closed.lost;
            // Links that are kept do not count against what is round them.
            outer.lost.in_links += closed.keeps_links && !outer.keeps_links ? facts.in_links : 0;
        }
    }

private:
    struct Open {
        /// The innermost block, which may be the element itself.
        Node block;
        bool is_in_heading = false;
        bool keeps_links = false;
        /// What has been dropped from it.
        Amounts lost;
    };

    bool is_protected(Node element) const {
        const auto overlaps = [&](Node date) {
            return element.contains(date) || date.contains(element);
        };
        return element.contains(region_.core) ||
               (region_.headline && element.contains(region_.headline)) ||
               std::ranges::any_of(region_.dates, overlaps);
    }

    /// Whether links in it are the author's: in a list, a table of contents or a "See also".
    bool keeps_links(Node element) const {
        const Facts& facts = survey_[element];
        if (region_.is_index) {
            return true;
        }
        if (is_protected(element)) {
            return false;
        }
        // Links to the page's own headings only repeat them.
        if (facts.purpose == Purpose::contents) {
            return 2 * facts.in_fragment_links < facts.length;
        }
        const Node before = element.previous_element();
        const bool follows_prose = before && survey_[before].prose > 0 && content_.has(before);
        const bool is_next_section = follows_prose && facts.headings == 1 &&
                                     !facts.has_linked_heading && survey_[before].headings > 0 &&
                                     are_alike(before, element);
        const bool is_among_paragraphs = before && (before.is("p") || is_heading(before.tag()));
        const bool is_list_of_text = facts.kind == Kind::list && element.parent() == region_.core &&
                                     !element.has_attribute("class") && facts.images == 0;
        return facts.purpose == Purpose::note || facts.kind == Kind::quote || is_next_section ||
               is_list_of_text || (follows_prose && is_wrapped_list(element, before)) ||
               (is_among_paragraphs &&
                (facts.kind == Kind::list || 2 * facts.length > whole_.length));
    }

    /// Site builders put each paragraph and each list of a text in a wrapper of the same class.
    bool is_wrapped_list(Node wrapper, Node before) const {
        const Node list = only_element_in(wrapper);
        const Node paragraph = only_element_in(before);
        return list && paragraph && survey_[list].kind == Kind::list && paragraph.is("p") &&
               survey_[list].images == 0 && wrapper.has_attribute("class") &&
               are_alike(wrapper, before);
    }

    bool says_it_is_clutter(Node element) const {
        const Facts& facts = survey_[element];
        if (facts.kind == Kind::control || facts.kind == Kind::field) {
            return facts.prose == 0 && !names_a_panel(element);
        }
        if (facts.blocks == 0 && element.value_of("aria-hidden") == "true") {
            return !facts.is_in_exhibit && facts.images == 0;
        }
        if (facts.purpose == Purpose::header) {
            return is_header_of_site(element);
        }
        return is_template(facts) ? !is_misnamed(element) : is_permalink_mark(element, facts);
    }

    /// The title of an accordion's panel or of a tab is a button.
    bool names_a_panel(Node control) const {
        constexpr std::uint32_t longest_verb = 15;
        const Facts& facts = survey_[control];
        return control.is("button") &&
               (open_.back().is_in_heading || facts.headings > 0 ||
                control.value_of("role") == "tab" ||
                (control.has_attribute("aria-expanded") && facts.length > longest_verb));
    }

    bool may_be_label(Node element) const {
        const Facts& facts = survey_[element];
        return facts.blocks == 1 && facts.images == 0 && facts.headings + facts.exhibits == 0 &&
               !facts.is_in_exhibit && facts.kind != Kind::item && facts.kind != Kind::list &&
               !open_.back().keeps_links && content_.layout(element) == Layout::block;
    }

    bool is_caption_of_picture(Node caption) const {
        constexpr std::uint32_t longest_caption = 400;
        const Facts& facts = survey_[caption];
        return facts.purpose == Purpose::caption && facts.images == 0 && facts.headings == 0 &&
               facts.prose < longest_caption && survey_[caption.parent()].exhibits == 0 &&
               !open_.back().is_in_heading;
    }

    bool is_header_of_site(Node header) const {
        constexpr std::uint32_t longest_slogan = 200;
        if (region_.headline) {
            return header.index() < region_.headline.index() &&
                   survey_[header].prose < longest_slogan;
        }
        return region_.is_index && survey_[region_.core].kind != Kind::main;
    }

    /// Whether an element with a name of the template is content all the same.
    bool is_misnamed(Node element) const {
        constexpr std::uint32_t a_sentence = 40;
        const Facts& facts = survey_[element];
        if (facts.is_declared || facts.purpose == Purpose::comments) {
            return false;
        }
        const bool is_detail = facts.purpose == Purpose::detail;
        const Facts& block = survey_[open_.back().block];
        if (facts.blocks == 0 && block.blocks == 1 && block.own_prose > a_sentence) {
            return is_detail || facts.kind == Kind::link;
        }
        if (region_.is_index && !is_detail) {
            return false;
        }
        const bool is_subheading = (facts.headings > 0 || open_.back().is_in_heading) &&
                                   facts.blocks <= 1 && facts.in_links == 0;
        return (is_detail && (is_subheading || facts.exhibits > 0)) ||
               2 * facts.prose > whole_.prose;
    }

    /// `before` is what it held before the clutter inside it went.
    bool looks_like_clutter(Node element, const Amounts& before, bool keeps_links) const {
        const Facts& facts = survey_[element];
        const Layout layout = content_.layout(element);
        if (facts.is_in_exhibit || facts.exhibits > 0 || facts.length == 0 || facts.blocks == 0 ||
            facts.kind == Kind::heading || facts.kind == Kind::item ||
            facts.kind == Kind::paragraph || layout == Layout::cell) {
            return false;
        }
        const bool is_form = facts.kind == Kind::form ? facts.prose < 200
                                                      : before.fields > 0 && facts.prose < 50 &&
                                                            facts.kind != Kind::list;
        if (is_form) {
            return 2 * facts.prose <= whole_.prose && 2 * facts.length <= whole_.length;
        }
        if (keeps_links) {
            return false;
        }
        const bool is_other_teaser =
            is_teaser(facts) && facts.blocks > 1 && 3 * facts.prose < whole_.prose;
        const bool is_label_of_what_went = facts.prose < 20 && facts.images == 0 &&
                                           4 * facts.length < 3 * before.length &&
                                           before.length - facts.length > 2;
        const double most_links = facts.kind == Kind::list ? 0.8 : 0.5;
        return is_other_teaser || is_label_of_what_went ||
               (facts.link_density() > most_links && facts.prose < 100 &&
                survey_[element.parent()].kind != Kind::item);
    }

    Excerpt& content_;
    Survey& survey_;
    const Region& region_;
    const Amounts whole_;
    std::vector<Open> open_{1};
};

/// A heading at the very end introduced something that went.
void drop_last_headings(Excerpt& content, const Survey& survey, Node headline) {
    std::vector<Node> waiting;
    walk(content.root(), [&](Node node) {
        if (!content.has(node) || node == headline) {
            return false;
        }
        if (survey[node].kind == Kind::heading) {
            waiting.push_back(node);
            return false;
        }
        if (node.is_text() && survey[node].length > 0) {
            waiting.clear();
        }
        return true;
    });
    for (const Node heading : waiting) {
        content.drop(heading);
    }
}

}  // namespace

void drop_clutter(Excerpt& content, Survey& survey, const Region& region) {
    ClutterRemover remover(content, survey, region);
    walk(
        content.root(), [&](Node node) { return remover.enter(node); },
        [&](Node node) { remover.leave(node); });
    if (!region.is_index) {
        drop_last_headings(content, survey, region.headline);
    }
}

}  // namespace amble::dom::article
