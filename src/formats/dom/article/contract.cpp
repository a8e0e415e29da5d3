#include "formats/dom/article/contract.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::dom::article {
namespace {

constexpr std::uint32_t longest_contract_line = 80;

bool names_a_contract(const Survey& survey, Node headline) {
    static const WordSet names(
        "addendum agb agreement conditions condiciones confidentialité contract "
        "datenschutzerklärung eula geschäftsbedingungen licence license nutzungsbedingungen "
        "policies policy privacidad privacy terms términos");
    const std::string text =
        survey[headline].length <= longest_contract_line ? lowercase(headline.text()) : "";
    return std::ranges::any_of(split(text, " \t\n.,:()-"),
                               [](std::string_view word) { return names.has(word); });
}

bool has_year(std::string_view text) {
    return std::ranges::any_of(split(text, " \t\n\xc2\xa0.,:()/-"), [](std::string_view word) {
        return word.size() == 4 && (word.starts_with("19") || word.starts_with("20")) &&
               std::ranges::all_of(word, is_digit);
    });
}

/// Reads the page from the start of its content to the contract's first clause.
class OpeningReader {
public:
    OpeningReader(const Survey& survey, Region& region)
        : survey_(survey),
          region_(region),
          headline_(region.headline),
          body_(region.parts.front()) {}

    void read() {
        Node scope = headline_;
        while (scope.parent() && survey_[scope].kind != Kind::main) {
            scope = scope.parent();
        }
        is_in_main_ = survey_[scope].kind == Kind::main;
        if (!is_in_main_) {
            scope = headline_;
            while (!scope.contains(body_)) {
                scope = scope.parent();
            }
        }
        walk(scope, [this](Node node) { return enter(node); });
    }

private:
    bool enter(Node node) {
        const Facts& facts = survey_[node];
        if (node == headline_ || facts.blocks == 0 ||
            (has_passed_prose_ && node.index() >= body_.index())) {
            return false;
        }
        if (node.contains(headline_) || node.contains(body_)) {
            return true;
        }
        if (facts.purpose >= Purpose::furniture || is_teaser(facts)) {
            return false;
        }
        const auto is_block = [this](Node child) { return survey_[child].blocks > 0; };
        if (std::ranges::any_of(node.children(), is_block)) {
            return true;
        }
        read_block(node);
        return false;
    }

    void read_block(Node block) {
        constexpr std::size_t most_dates = 4;
        const Facts& facts = survey_[block];
        const bool is_above = block.index() < headline_.index();
        const bool is_date = !has_passed_prose_ && region_.dates.size() < most_dates &&
                             facts.length <= longest_contract_line && facts.link_density() < 0.5 &&
                             has_year(block.text());
        if (is_date) {
            region_.dates.push_back(block);
        }
        const bool is_subheading = facts.kind == Kind::heading && facts.in_links == 0;
        if (is_date || (is_above ? is_preamble(block) : is_subheading)) {
            region_.parts.push_back(block);
        }
        has_passed_prose_ = has_passed_prose_ || (!is_above && has_sentences(block));
    }

    bool has_sentences(Node block) const {
        constexpr std::uint32_t a_sentence = 60;
        return block && survey_[block].own_prose > a_sentence;
    }

    /// A paragraph or the line that introduces it. Without a `main` element, only one that shares
    /// a container with the headline can be told from a site's notice.
    bool is_preamble(Node block) const {
        const Node parent = block.parent();
        const bool is_in_content =
            is_in_main_ || (parent.depth() > 1 && parent.contains(headline_));
        return is_in_content && survey_[block].link_density() < 0.5 &&
               (has_sentences(block) || has_sentences(block.next_element()));
    }

    const Survey& survey_;
    Region& region_;
    const Node headline_;
    const Node body_;
    bool is_in_main_ = false;
    /// Since the headline. A later year is in a clause, and no date of the contract.
    bool has_passed_prose_ = false;
};

}  // namespace

void add_opening_of_contract(const Survey& survey, Region& region) {
    if (region.headline && !region.is_index && names_a_contract(survey, region.headline)) {
        OpeningReader(survey, region).read();
    }
}

}  // namespace amble::dom::article
