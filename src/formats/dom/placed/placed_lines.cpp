#include "formats/dom/placed/placed_lines.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/dom/article/article.hpp"
#include "formats/dom/filtered.hpp"
#include "formats/dom/line_writer.hpp"
#include "formats/dom/placed/nesting.hpp"
#include "formats/dom/placed/pictures.hpp"
#include "formats/dom/placed/zones.hpp"

namespace amble::dom {
namespace {

/// The bytes of the text that a node has written. They may begin with the gap before its words.
struct Written {
    Node node;
    std::size_t start = 0;
    std::size_t end = 0;
};

struct WrittenPage {
    std::string text;
    /// Text nodes and pictures.
    std::vector<Written> pieces;
    /// In the order in which they end.
    std::vector<Written> links;
};

class PictureWriter {
public:
    PictureWriter(const Excerpt& page, const article::Survey& survey)
        : page_(page), survey_(survey) {}

    WrittenPage run() && {
        page_.walk_as_shown(
            page_.root(), [this](Node node) { return enter(node); },
            [this](Node node) { leave(node); });
        written_.text = std::move(writer_).finish();
        return std::move(written_);
    }

private:
    static bool is_link(Node node) { return node.is("a") && node.has_attribute("href"); }

    bool enter(Node node) {
        const Layout layout = page_.layout(node);
        if (!page_.has(node) || page_.is_caption(node)) {
            if (layout != Layout::none && layout != Layout::flow) {
                writer_.space();
            }
            return false;
        }
        if (page_.is_apart(node)) {
            writer_.end_line();
        }
        if (node.is_text()) {
            write(node, node.data());
            return false;
        }
        writer_.open(layout);
        if (layout == Layout::cell) {
            cells_.push_back(node);
        } else if (is_link(node)) {
            link_starts_.push_back(writer_.size());
        }
        const bool fills_a_cell = !cells_.empty() && survey_[cells_.back()].length == 0;
        if (const std::string name = name_of_picture(node, fills_a_cell); !name.empty()) {
            write(node, " [" + name + "] ");
        }
        return true;
    }

    void leave(Node node) {
        if (page_.layout(node) == Layout::cell) {
            cells_.pop_back();
        } else if (is_link(node)) {
            written_.links.push_back({node, link_starts_.back(), writer_.size()});
            link_starts_.pop_back();
        }
        writer_.close(page_.layout(node));
    }

    void write(Node node, std::string_view text) {
        const std::size_t start = writer_.size();
        writer_.write(text);
        if (writer_.size() > start) {
            written_.pieces.push_back({node, start, writer_.size()});
        }
    }

    const Excerpt& page_;
    const article::Survey& survey_;
    LineWriter writer_;
    WrittenPage written_;
    std::vector<Node> cells_;
    std::vector<std::size_t> link_starts_;
};

/// Cuts a written page into lines. A line has the surest place that any of its pieces has.
class LineCutter {
public:
    LineCutter(const WrittenPage& page, const std::vector<Zone>& zones)
        : page_(page), zones_(zones), pieces_(page.pieces), links_(page.links) {}

    std::vector<PlacedLine> run(const Document& document) && {
        std::vector<PlacedLine> lines{{.text = document.title(), .is_in_main = true}};
        std::vector<Node> starts(1);
        for (std::size_t start = 0; start < page_.text.size();) {
            const std::size_t end = std::min(page_.text.find('\n', start), page_.text.size());
            lines.push_back({.text = page_.text.substr(start, end - start), .place = Place::frame});
            starts.push_back(place(lines.back(), start, end));
            add_links(lines.back(), start, end);
            start = end + 1;
        }
        nest_lines(document.root(), starts, lines);
        return lines;
    }

private:
    /// Gives the node with which it starts.
    Node place(PlacedLine& line, std::size_t start, std::size_t end) {
        while (!pieces_.empty() && pieces_.front().end <= start) {
            pieces_ = pieces_.subspan(1);
        }
        Node first;
        for (auto piece = pieces_.begin(); piece != pieces_.end() && piece->start < end; ++piece) {
            const Zone& zone = zones_[piece->node.index()];
            line.place = std::max(line.place, zone.place);
            line.is_in_main = line.is_in_main || zone.is_in_main;
            first = first ? first : piece->node;
        }
        return first;
    }

    void add_links(PlacedLine& line, std::size_t start, std::size_t end) {
        constexpr std::size_t longest_label = 200;
        for (; !links_.empty() && links_.front().end <= end; links_ = links_.subspan(1)) {
            const Written& link = links_.front();
            const std::size_t from = std::max(link.start, start);
            if (from < link.end && zones_[link.node.index()].place != Place::frame) {
                const auto label = std::string_view(page_.text).substr(from, link.end - from);
                line.links.push_back({std::string(trim(label).substr(0, longest_label)),
                                      std::string(trim(link.node.value_of("href")))});
            }
        }
    }

    const WrittenPage& page_;
    const std::vector<Zone>& zones_;
    std::span<const Written> pieces_;
    std::span<const Written> links_;
};

}  // namespace

std::vector<PlacedLine> placed_lines(const Document& document, const TextFilter& filter) {
    Excerpt page = filtered(document, filter);
    if (filter.main) {
        page = find_article(page, document.title());
    }
    const article::Survey survey(page);
    const std::vector<Zone> zones =
        filter.main || !filter.only.empty()
            ? std::vector<Zone>(document.size(), {.place = Place::content, .is_in_main = true})
            : zones_of(page, survey, find_article(page, document.title()));
    return LineCutter(PictureWriter(page, survey).run(), zones).run(document);
}

}  // namespace amble::dom
