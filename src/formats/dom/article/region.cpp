#include "formats/dom/article/region.hpp"

#include <algorithm>

#include "formats/dom/word_set.hpp"

namespace amble::dom::article {
namespace {

bool holds(Node element, Node inner) {
    return inner && element.contains(inner);
}

/// Whether `other` looks like one more section of the same text as `section`.
bool continues(Node section, Node other) {
    return other.is("p") ||
           (are_alike(section, other) && (section.has_attribute("class") || section.is("section")));
}

class RegionFinder {
public:
    RegionFinder(const Survey& survey, Node headline)
        : survey_(survey),
          root_(survey.elements().front()),
          headline_(headline),
          kept_(root_.size()),
          trusts_(root_.size(), 1) {
        find_landmark();
        add_up_kept();
        for (const Node element : survey_.elements()) {
            const Node parent = element.parent();
            trusts_[element.index()] = (parent ? trusts_[parent.index()] : 1) * trust(element);
        }
    }

    Region find() {
        const Node core = text_around(densest());
        if (is_index(core)) {
            const Node scope = main_ ? main_ : root_;
            return with_headline({.core = scope, .parts = {scope}, .is_index = true});
        }
        if (headline_ && headline_.index() >= core.index() + core.size()) {
            headline_ = {};
        }
        Region region{.core = core, .parts = {with_particulars(widened(core))}};
        add_lead(region.parts);
        return with_headline(std::move(region));
    }

private:
    const Amounts& kept(Node element) const { return kept_[element.index()]; }

    Region with_headline(Region region) const {
        if (headline_) {
            region.headline = headline_;
            region.parts.push_back(headline_);
        }
        return region;
    }

    void find_landmark() {
        for (const Node element : survey_.elements()) {
            if (survey_[element].kind == Kind::main &&
                survey_[element].length > (main_ ? survey_[main_].length : 0)) {
                main_ = element;
            }
        }
    }

    /// A wrapper is often named after one thing in it, such as the sidebar.
    bool wraps_content(Node element) const {
        constexpr std::uint32_t some_prose = 200;
        return holds(element, main_) ||
               (holds(element, headline_) && survey_[element].prose > some_prose);
    }

    bool is_other_teaser(Node element) const {
        return is_teaser(survey_[element]) && !holds(element, headline_);
    }

    /// How much prose counts for in this element. Nothing is ruled out, so that an article inside
    /// a misnamed element is still found.
    float trust(Node element) const {
        const Facts& facts = survey_[element];
        if (wraps_content(element)) {
            return 1;
        }
        if (facts.purpose == Purpose::comments) {
            return 0.07F;
        }
        if (facts.purpose == Purpose::furniture) {
            return facts.is_declared ? 0.1F : 0.2F;
        }
        return is_other_teaser(element) ? 0.3F : 1;
    }

    /// What `element` adds to its parent, once the template is out of both.
    Amounts contribution(Node element) const {
        if (is_template(survey_[element]) && !wraps_content(element)) {
            return {};
        }
        Amounts amounts = kept(element);
        amounts.prose = is_other_teaser(element) ? 0 : amounts.prose;
        amounts.in_links = survey_[element].purpose == Purpose::contents ? 0 : amounts.in_links;
        return amounts;
    }

    void add_up_kept() {
        const std::vector<Node>& elements = survey_.elements();
        for (const Node element : elements) {
            kept_[element.index()] = static_cast<const Amounts&>(survey_[element]);
        }
        for (auto at = elements.rbegin(); *at != root_; ++at) {
            (kept_[at->parent().index()] -= survey_[*at]) += contribution(*at);
        }
    }

    /// Prose counts in full for the element that holds its paragraph, and less at each level above
    /// where other prose joins it. So the winner is the innermost element that has most of it.
    Node densest() const {
        constexpr double share_passed_up = 0.4;
        const std::vector<Node>& elements = survey_.elements();
        std::vector<double> scores(root_.size());
        Node best = root_;
        double best_score = 0;
        for (auto at = elements.rbegin(); *at != root_; ++at) {
            const Facts& facts = survey_[*at];
            const double score = scores[at->index()] += facts.own_prose;
            if (score == 0) {
                continue;
            }
            const bool is_level = facts.blocks > 1 && facts.prose < survey_[at->parent()].prose &&
                                  facts.kind != Kind::list && facts.kind != Kind::quote;
            scores[at->parent().index()] += score * trust(*at) * (is_level ? share_passed_up : 1);
            if (const double weighed = score * promise(*at); weighed > best_score) {
                best = *at;
                best_score = weighed;
            }
        }
        return best;
    }

    /// What its names, its links and its place say of an element, as a factor of its score.
    double promise(Node element) const {
        const bool is_outside_main = main_ && !main_.contains(element);
        const bool is_above_headline =
            headline_ && element.index() + element.size() <= headline_.index();
        return trusts_[element.index()] * (1 - kept(element).link_density()) *
               (survey_[element].purpose == Purpose::body ? 2 : 1) * (is_outside_main ? 0.4 : 1) *
               (is_above_headline ? 0.3 : 1);
    }

    /// A paragraph, list or table is a piece of a text, however much of the prose it has.
    Node text_around(Node element) const {
        static const WordSet pieces("blockquote dd dl li ol p pre table tbody tr ul");
        while (pieces.has(element.tag()) || survey_[element].purpose == Purpose::note) {
            element = element.parent();
        }
        return element;
    }

    /// Whether the page has no article: its best prose is a mere line, or is in the template, or
    /// is outweighed by the links of its `main` element.
    bool is_index(Node core) const {
        constexpr std::uint32_t a_line = 60;
        constexpr std::uint32_t a_notice = 400;
        constexpr std::uint32_t an_introduction = 2000;
        const Amounts& all = kept(main_ ? main_ : root_);
        const std::uint32_t prose = kept(core).prose;
        if (all.length == 0) {
            return prose == 0;
        }
        const bool is_in_template = trusts_[core.index()] < 1;
        if (prose < a_line || is_in_footer(core) ||
            (is_in_template && prose < a_notice && all.length > prose)) {
            return true;
        }
        return main_ && ((trusts_[core.index()] <= 0.1F && !main_.contains(core)) ||
                         (all.in_links > 3 * all.prose && all.prose < an_introduction));
    }

    bool is_in_footer(Node element) const {
        for (; element && !wraps_content(element); element = element.parent()) {
            if (survey_[element].kind == Kind::footer || element.value_of("id") == "footer" ||
                element.value_of("class") == "footer") {
                return true;
            }
        }
        return false;
    }

    /// Goes up from the core for as long as that adds a good share of prose and few links, as the
    /// other sections of a long document do.
    Node widened(Node core) const {
        constexpr std::uint32_t a_paragraph = 150;
        Node widest = core;
        Amounts added;
        for (Node inner = core; inner != root_ && !is_whole(inner); inner = inner.parent()) {
            bool is_continued = survey_[inner.parent()].own_prose > a_paragraph;
            bool has_other_section = false;
            for (const Node sibling : inner.parent().children()) {
                if (sibling != inner && sibling.is_element()) {
                    const Amounts more = contribution(sibling);
                    added += more;
                    is_continued = is_continued || (more.prose > 0 && continues(inner, sibling));
                    has_other_section = has_other_section || are_sections(inner, sibling);
                }
            }
            added.prose += survey_[inner.parent()].own_prose;
            const double usual = survey_[widest].purpose == Purpose::body ? 0.8 : 0.3;
            const bool adds_enough =
                added.prose >= (is_continued ? 0.02 : usual) * kept(widest).prose &&
                added.prose > added.in_links;
            if (adds_enough || has_other_section) {
                widest = inner.parent();
                added = {};
            }
        }
        return widest;
    }

    /// Whether both are sections under the headline, each with its anchor and heading. They then
    /// belong together, however short one of them is.
    bool are_sections(Node a, Node b) const {
        const auto is_section = [this](Node node) {
            const Facts& facts = survey_[node];
            const bool has_text =
                facts.prose > 0 || (facts.blocks > facts.headings && facts.in_links == 0);
            return facts.headings > 0 && has_text && node.has_attribute("id") &&
                   !is_template(facts) && !facts.has_linked_heading;
        };
        return is_section(b) && is_section(a) && continues(a, b) && holds(a.parent(), headline_);
    }

    /// Whether the page itself says that nothing outside `element` belongs to it.
    bool is_whole(Node element) const {
        return element == main_ ||
               (survey_[element].kind == Kind::article && holds(element, headline_));
    }

    /// A short text, such as a product's description, needs the facts that stand by its headline.
    Node with_particulars(Node body) const {
        constexpr std::uint32_t short_text = 1000;
        constexpr std::uint32_t most_added = 1500;
        if (!headline_ || kept(body).prose >= short_text) {
            return body;
        }
        Node both = body;
        while (!both.contains(headline_)) {
            both = both.parent();
        }
        const bool has_contents = std::ranges::any_of(both.children(), [&](Node child) {
            return survey_[child].purpose == Purpose::contents;
        });
        return has_contents || kept(both).length < kept(body).length + most_added ? both : body;
    }

    /// What stands between the headline and the body: a summary, a subheading, a list of facts.
    void add_lead(std::vector<Node>& parts) const {
        const Node body = parts.front();
        if (!headline_) {
            return;
        }
        for (std::uint32_t at = headline_.index() + headline_.size(); at < body.index();) {
            const Node node = body.at_index(at);
            const Facts& facts = survey_[node];
            const bool is_beside = !node.contains(body);
            const bool is_left_out = facts.length == 0 || is_template(facts) || is_teaser(facts) ||
                                     facts.purpose == Purpose::caption ||
                                     facts.kind == Kind::figure;
            if (is_beside && !is_left_out && is_lead(facts)) {
                parts.push_back(node);
            }
            at += is_beside && (is_left_out || is_lead(facts)) ? node.size() : 1;
        }
    }

    static bool is_lead(const Facts& facts) {
        constexpr std::uint32_t a_sentence = 30;
        switch (facts.kind) {
            case Kind::heading:
                return facts.in_links == 0 && facts.length > a_sentence;
            case Kind::table:
            case Kind::code:
                return facts.exhibits > 0;
            case Kind::list:
                return facts.blocks > 2 && facts.link_density() < 0.2;
            default:
                return facts.own_prose > a_sentence;
        }
    }

    const Survey& survey_;
    Node root_;
    Node headline_;
    /// The `main` element with the most text, if there is any.
    Node main_;
    /// By node: what it holds apart from the template in it.
    std::vector<Amounts> kept_;
    /// By node: the product of its own and its ancestors' `trust`.
    std::vector<float> trusts_;
};

}  // namespace

bool is_teaser(const Facts& facts) {
    constexpr std::uint32_t a_few_lines = 500;
    return facts.has_linked_heading && facts.kind != Kind::heading && facts.exhibits == 0 &&
           facts.headings <= 2 && facts.prose < a_few_lines;
}

bool is_template(const Facts& facts) {
    constexpr std::uint32_t a_few_lines = 400;
    return facts.purpose >= Purpose::furniture ||
           (facts.purpose == Purpose::detail && facts.prose < a_few_lines);
}

Region find_region(const Survey& survey, Node headline) {
    return RegionFinder(survey, headline).find();
}

}  // namespace amble::dom::article
