#include "formats/dom/article/purposes.hpp"

#include <algorithm>
#include <unordered_map>

namespace amble::dom::article {
namespace {

/// A page repeats its classes, so each is read once.
class PurposeReader {
public:
    explicit PurposeReader(const Survey& survey) : survey_(survey) {}

    void read(Node element, Facts& facts) {
        if (element.depth() > 1 && !facts.is_in_exhibit && facts.kind != Kind::main) {
            facts.purpose = named_purpose(element);
        }
        const Purpose declared = declared_purpose(element);
        facts.is_declared = declared == Purpose::furniture;
        facts.purpose = std::max(facts.purpose, declared);
        if (facts.purpose == Purpose::furniture && is_sidebar_of_text(element)) {
            facts.purpose = Purpose::note;
            facts.is_declared = false;
        }
    }

private:
    Purpose declared_purpose(Node element) const {
        switch (survey_[element].kind) {
            case Kind::header:
                return Purpose::header;
            case Kind::caption:
                return Purpose::caption;
            case Kind::aside:
                return is_side_note(element) ? Purpose::note : Purpose::furniture;
            case Kind::footer:
                return element.parent().is("blockquote") ? Purpose::unknown : Purpose::furniture;
            case Kind::navigation:
            case Kind::noscript:
                return Purpose::furniture;
            default:
                return Purpose::unknown;
        }
    }

    /// Manuals put an abstract or a warning in an `aside`, within the section that it is about.
    bool is_side_note(Node aside) const {
        const Facts& facts = survey_[aside];
        return facts.purpose == Purpose::note ||
               (aside.parent().is("section") && facts.headings + facts.images == 0 &&
                facts.prose > 2 * facts.in_links &&
                survey_[aside.parent()].prose > 4 * facts.prose);
    }

    /// In a book or a manual, a "sidebar" is a box among the paragraphs of a section. Its title
    /// is named after it.
    bool is_sidebar_of_text(Node element) const {
        const Facts& facts = survey_[element];
        const std::string_view name = element.value_of("class");
        if (!name.starts_with("sidebar") || facts.headings + facts.fields > 0) {
            return false;
        }
        const Node parent = element.parent();
        const auto is_paragraph = [](Node other) { return other && other.is("p"); };
        return survey_[parent].purpose == Purpose::note ||
               (facts.prose + facts.exhibits > 0 &&
                (parent.is("section") || parent.value_of("class").starts_with("sect")) &&
                (is_paragraph(element.previous_element()) || is_paragraph(element.next_element())));
    }

    Purpose named_purpose(Node element) {
        if (element.value_of("itemprop") == "articleBody") {
            return Purpose::body;
        }
        Purpose purpose = Purpose::unknown;
        if (const std::string_view classes = element.value_of("class"); !classes.empty()) {
            const auto [entry, is_new] = by_classes_.try_emplace(classes);
            purpose = entry->second = is_new ? purpose_of_names(classes) : entry->second;
        }
        const std::string_view id = element.value_of("id");
        return id.empty() || has_id_of_subject(element) ? purpose
                                                        : std::max(purpose, purpose_of_names(id));
    }

    /// In a manual or a contract, the id "cookies" or "comments" tells what a section is about.
    bool has_id_of_subject(Node element) const {
        const Facts& facts = survey_[element];
        const bool is_just_a_heading = facts.headings == 1 && facts.blocks == 1;
        if (facts.kind == Kind::heading || is_just_a_heading || element.is("dt") ||
            facts.kind == Kind::paragraph) {
            return true;
        }
        const std::string_view id = element.value_of("id").substr(0, 100);
        const bool is_in_capitals = std::ranges::none_of(id, [](char c) { return c >= 'a'; });
        const bool is_slug = std::ranges::count(id, '-') > 2 && facts.headings + facts.exhibits > 0;
        const bool is_anchor = facts.kind == Kind::list && !element.has_attribute("class") &&
                               element.parent().is("section") && facts.prose > facts.in_links;
        if (is_in_capitals || is_slug || is_anchor) {
            return true;
        }
        const auto is_alike = [&](Node other) {
            return other && are_alike(other, element) && survey_[other].headings > 0 &&
                   other.has_attribute("id");
        };
        const bool is_section = facts.kind == Kind::section || element.has_attribute("class");
        return is_section && facts.headings > 0 && facts.fields == 0 &&
               (is_alike(element.parent()) || is_alike(element.previous_element()) ||
                is_alike(element.next_element()));
    }

    const Survey& survey_;
    std::unordered_map<std::string_view, Purpose> by_classes_;
};

}  // namespace

void read_purposes(Survey& survey) {
    PurposeReader reader(survey);
    for (const Node element : survey.elements()) {
        reader.read(element, survey[element]);
    }
}

}  // namespace amble::dom::article
