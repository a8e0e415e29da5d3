#pragma once

#include <optional>
#include <vector>

#include "formats/dom/article/measure.hpp"
#include "formats/dom/excerpt.hpp"

namespace amble::dom::article {

/// The paragraphs' votes on which element holds the article.
class ContentScorer {
public:
    ContentScorer(const Excerpt& page, const Measures& measures, bool trusts_names);

    /// The winner and those of its siblings that continue it. None if the page has no paragraph.
    std::vector<Node> article_parts() const;

private:
    void collect_votes(Node element);
    void collect_loose_text(Node holder);
    void vote(const Measure& paragraph, Node holder);
    bool is_wrapper(Node element) const;

    double score(Node element) const;
    std::vector<Node> leaders() const;
    Node widened(Node winner) const;
    bool continues(Node winner, Node sibling) const;

    const Excerpt& page_;
    const Measures& measures_;
    bool trusts_names_;
    /// By node index.
    std::vector<std::optional<double>> votes_;
    std::vector<Node> candidates_;
};

}  // namespace amble::dom::article
