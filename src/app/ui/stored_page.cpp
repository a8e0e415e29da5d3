// An archived page, for reading. It never reaches the browser as markup: it is parsed here, and
// only its words and the outline of a few plain elements are passed on. So it has no way to run a
// script, or to load anything from the live site behind the gate's back.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/ui/calls.hpp"
#include "base/text.hpp"
#include "engine/store/good_copies.hpp"
#include "formats/document/document.hpp"
#include "formats/dom/streamed.hpp"
#include "formats/dom/text.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/media_type.hpp"
#include "results/export/page_text.hpp"

namespace amble::ui {
namespace {

constexpr std::size_t most_pieces = 50'000;
constexpr std::size_t longest_source = 500'000;

constexpr auto plain_tags = std::to_array<std::string_view>(
    {"b",   "blockquote", "br",    "caption", "code", "dd", "dl",    "dt", "em", "h1",  "h2",
     "h3",  "h4",         "h5",    "h6",      "hr",   "i",  "li",    "ol", "p",  "pre", "strong",
     "sub", "sup",        "table", "tbody",   "td",   "th", "thead", "tr", "ul"});

/// A flat list: a string is text, an object opens an element, and null closes one.
class Outliner {
public:
    Outliner(Workspace& workspace, Url url) : workspace_(workspace), base_(std::move(url)) {}

    Json outline_of(const dom::Document& document) {
        if (const auto bases = document.elements("base"); !bases.empty()) {
            base_ = base_.resolve(bases.front().value_of("href")).value_or(base_);
        }
        if (const dom::Node body = document.body()) {
            const dom::Excerpt shown(body);
            shown.walk_as_shown(
                body,
                [&](dom::Node node) { return shown.has(node) && enter(node, shown.layout(node)); },
                [this](dom::Node) { pieces_.push_back(nullptr); });
        }
        return std::move(pieces_);
    }

private:
    bool enter(dom::Node node, dom::Layout layout) {
        if (pieces_.size() >= most_pieces) {
            return false;
        }
        if (node.is_text()) {
            pieces_.push_back(node.data());
            return false;
        }
        if (node.is("img") && !trim(node.value_of("alt")).empty()) {
            pieces_.push_back(Json{{"tag", "picture"}});
            pieces_.push_back(node.value_of("alt"));
            return true;
        }
        pieces_.push_back(opening_of(node, layout));
        return true;
    }

    Json opening_of(dom::Node node, dom::Layout layout) {
        if (node.is("a") && node.has_attribute("href")) {
            const auto target = base_.resolve(node.value_of("href"));
            const std::string url = target ? target->normalized().href() : "";
            return {{"tag", "a"},
                    {"stored", find_page(workspace_.database(), key_of(url)) ? url : ""}};
        }
        if (std::ranges::find(plain_tags, node.tag()) != plain_tags.end()) {
            return {{"tag", node.tag()}};
        }
        return {{"tag", dom::is_inline(layout) ? "span" : "div"}};
    }

    Workspace& workspace_;
    Url base_;
    Json pieces_ = Json::array();
};

Json as_lines(std::string_view text) {
    return Json::array({Json{{"tag", "pre"}}, shortened(text, longest_source), nullptr});
}

void add_contents(Json& page, Workspace& workspace, const Url& url, PageId id,
                  const ArchivePlace& place) {
    const warc::StoredResponse stored = or_throw(workspace.archives().read(place));
    page["head"] = stored.head.raw();
    const std::string_view declared = stored.head.find("Content-Type").value_or("");
    const std::string type = html::media_type(declared);
    const bool is_html = html::is_html(type, stored.content);
    if (!is_html && !type.starts_with("text/") && !type.ends_with("xml") &&
        !type.ends_with("json")) {
        if (const document::Contents file = document::read(stored.content, declared);
            !file.text.empty()) {
            page["outline"] = as_lines(file.text);
        }
        return;
    }
    std::string source = html::decode_document(stored.content, declared).text;
    page["source"] = shortened(source, longest_source);
    source = load_rendering(workspace.database(), id).value_or(source);
    if (!is_html) {
        page["outline"] = as_lines(source);
    } else if (const auto document = dom::Document::parse(dom::with_chunks_in_place(source))) {
        page["outline"] = Outliner(workspace, url).outline_of(*document);
    } else {
        page["outline"] = as_lines(dom::text_without_tree(source));
    }
}

}  // namespace

Json show_stored_page(const Call& call) {
    const auto workspace = call.open();
    const std::string address = call.text("url");
    const std::optional<Url> url = Url::parse(address);
    const std::optional<PageRow> row = find_page(workspace->database(), key_of(address));
    if (!url || !row) {
        throw Failure(bad_input(fmt::format("this job has not fetched {}", in_quotes(address))));
    }
    const std::optional<PageRow> good = find_good_copy(workspace->database(), *row);
    const PageRow& copy = good ? *good : *row;
    Json page{{"url", row->url},
              {"title", printable(copy.title)},
              {"status", or_null(row->status)},
              {"error", printable(row->error)},
              {"fetched_at", format_time(copy.fetched_at)},
              {"failed_at", good ? format_time(row->fetched_at) : ""},
              {"redirect_to", copy.redirect_to},
              {"head", ""},
              {"source", ""},
              {"outline", Json::array()}};
    if (copy.place) {
        add_contents(page, *workspace, *url, copy.id, *copy.place);
        const auto content = or_throw(StoredPage(*workspace, copy).read({.markdown = true}));
        page["markdown"] = content ? shortened(content->markdown, longest_source) : "";
    }
    return page;
}

}  // namespace amble::ui
