#include "formats/dom/placed/zones.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace amble::dom {
namespace {

bool holds_any_of(std::string_view text, std::string_view phrases) {
    const std::string lower = lowercase(text.substr(0, 200));
    return !lower.empty() && std::ranges::any_of(split(phrases, ","), [&](std::string_view phrase) {
        return lower.contains(phrase);
    });
}

bool is_named_as(Node element, std::string_view stems) {
    return holds_any_of(element.value_of("class"), stems) ||
           holds_any_of(element.value_of("id"), stems);
}

bool chooses_a_language(Node element) {
    const auto says_so = [&](std::string_view attribute) {
        return holds_any_of(element.value_of(attribute), "lang,locale");
    };
    return element.is("select") && (says_so("name") || says_so("id") || says_so("aria-label"));
}

class Zoner {
public:
    Zoner(const Excerpt& page, const article::Survey& survey)
        : page_(page), survey_(survey), zones_(page.root().size()) {
        for (const Node element : survey.elements()) {
            const article::Facts& facts = survey[element];
            has_main_ = has_main_ || facts.kind == article::Kind::main;
            if (!headline_ && element.is("h1") && facts.length > 0 && !is_mostly_links(element)) {
                headline_ = element;
            }
        }
    }

    std::vector<Zone> run(const Excerpt& content) && {
        walk(page_.root(), [&](Node node) {
            Zone& zone = zones_[node.index()];
            // A list under a heading such as "Related" has its zone already.
            if (const Node parent = node.parent(); parent && !zone.is_certain) {
                const Zone& outer = zones_[parent.index()];
                zone = node.is_text() ? outer : zone_of(node, outer);
            }
            if (page_.has(node) && introduces_related_pages(node)) {
                mark_related_pages(node);
            }
            return page_.has(node);
        });
        for (const Node node : page_.root().subtree()) {
            if (Zone& zone = zones_[node.index()]; content.has(node) && !zone.is_certain) {
                zone.place = Place::content;
            }
        }
        return std::move(zones_);
    }

private:
    bool is_mostly_links(Node element) const { return survey_[element].link_density() >= 0.5; }
    bool holds_headline(Node element) const { return headline_ && element.contains(headline_); }

    Zone zone_of(Node element, const Zone& outer) const {
        const article::Facts& facts = survey_[element];
        if (facts.kind == article::Kind::main) {
            return {.place = Place::content, .is_in_main = true};
        }
        if (outer.place == Place::frame) {
            return outer;
        }
        if (lists_related_pages(element) || chooses_a_language(element)) {
            return {Place::frame, outer.is_in_main, true};
        }
        if (is_frame(element, outer.is_in_main)) {
            return {Place::frame, outer.is_in_main, has_main_ && !outer.is_in_main};
        }
        if (element.is("button") || element.is("select")) {
            return {Place::margin, outer.is_in_main, true};
        }
        if (facts.purpose == article::Purpose::comments) {
            return {.place = Place::content, .is_in_main = true};
        }
        if (facts.purpose == article::Purpose::furniture && !holds_headline(element)) {
            return {.place = Place::margin, .is_in_main = outer.is_in_main};
        }
        return facts.kind == article::Kind::article
                   ? Zone{.place = Place::content, .is_in_main = true}
                   : outer;
    }

    bool is_frame(Node element, bool is_in_main) const {
        const article::Facts& facts = survey_[element];
        const bool is_list = facts.kind == article::Kind::list && facts.length > 0;
        if (facts.kind == article::Kind::navigation ||
            (is_list && 10 * facts.in_fragment_links > 9 * facts.length)) {
            return true;
        }
        if (is_in_main || holds_headline(element)) {
            return false;
        }
        if (facts.kind == article::Kind::header || facts.kind == article::Kind::footer) {
            // A section's or a card's own holds its name or its price.
            const Node parent = element.parent();
            const auto is_alike = [&](Node other) {
                return other && article::are_alike(parent, other) && parent.has_attribute("class");
            };
            return !parent.is("section") && !parent.is("li") && !parent.is("blockquote") &&
                   !is_alike(parent.previous_element()) && !is_alike(parent.next_element());
        }
        if (facts.purpose == article::Purpose::furniture) {
            constexpr std::uint32_t longest_banner = 1500;
            return facts.kind == article::Kind::noscript || is_mostly_links(element) ||
                   (facts.length < longest_banner && is_named_as(element, "consent,cookie,gdpr"));
        }
        const bool is_outside = has_main_ || facts.purpose == article::Purpose::header;
        return is_outside && is_list && is_mostly_links(element);
    }

    bool stands_for_pages(Node element) const {
        const article::Facts& facts = survey_[element];
        return (is_mostly_links(element) || facts.has_linked_heading) && !holds_headline(element);
    }

    bool lists_related_pages(Node element) const {
        return survey_[element].purpose == article::Purpose::furniture &&
               stands_for_pages(element) &&
               is_named_as(element, "related,recirc,recommend,similar,trending");
    }

    bool introduces_related_pages(Node node) const {
        constexpr std::uint32_t longest_heading = 40;
        const article::Facts& facts = survey_[node];
        return facts.kind == article::Kind::heading && facts.length < longest_heading &&
               !node.is("h1") && facts.headings == 1 &&
               holds_any_of(
                   page_.text_of(node),
                   "related article,related post,related stor,related content,related read,"
                   "related news,related product,also like,might like,also bought,"
                   "recommended for you,recommended article,read next,keep reading,"
                   "most read,most popular article,popular post,trending,more stories,"
                   "similar article,similar post,ähnliche artikel,ähnliche beiträge,"
                   "à lire aussi,articles similaires,artículos relacionados");
    }

    void mark_related_pages(Node heading) {
        Node start = heading;
        while (start.parent() && survey_[start.parent()].length == survey_[heading].length) {
            start = start.parent();
        }
        for (Node next = start.next_element();
             next && !zones_[next.index()].is_certain && stands_for_pages(next);
             next = next.next_element()) {
            const Zone related{Place::frame, zones_[heading.index()].is_in_main, true};
            zones_[next.index()] = zones_[heading.index()] = related;
        }
    }

    const Excerpt& page_;
    const article::Survey& survey_;
    std::vector<Zone> zones_;
    bool has_main_ = false;
    /// The first `h1` that is not the site's linked name.
    Node headline_;
};

}  // namespace

std::vector<Zone> zones_of(const Excerpt& page, const article::Survey& survey,
                           const Excerpt& content) {
    return Zoner(page, survey).run(content);
}

}  // namespace amble::dom
