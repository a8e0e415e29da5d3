#include <utility>
#include <vector>

#include "formats/dom/line_writer.hpp"
#include "formats/dom/open_elements.hpp"
#include "formats/dom/text.hpp"
#include "formats/html/token_stream.hpp"

namespace amble::dom {
namespace {

Layout layout_of_tag(const html::Token& token, std::string_view tag, bool is_foreign) {
    const auto decoded = token.decoded_attributes();
    std::vector<Attribute> attributes;
    attributes.reserve(decoded.size());
    for (const auto& [name, value] : decoded) {
        attributes.push_back({name, value});
    }
    return layout_of(is_foreign ? NodeKind::svg : NodeKind::html, tag, attributes);
}

class TextReader {
public:
    TextReader() : open_([this](std::string_view, Layout layout) { on_close(layout); }) {}

    std::string read(std::string_view source) && {
        html::TokenStream tokens(source);
        while (const html::Token* token = tokens.next()) {
            if (token->kind == html::TokenKind::start_tag) {
                on_start_tag(*token, tokens.element_namespace() != html::Namespace::html);
            } else if (token->kind == html::TokenKind::end_tag) {
                on_end_tag(token->name());
            } else if (token->kind == html::TokenKind::text && open_hidden_ == 0) {
                writer_.write(token->text());
            }
        }
        return std::move(writer_).finish();
    }

private:
    void on_start_tag(const html::Token& token, bool is_foreign) {
        const std::string tag = token.name();
        if (!is_foreign && !open_.make_way_for(tag)) {
            return;
        }
        // What is inside a hidden element has no layout of its own.
        const Layout layout =
            open_hidden_ > 0 ? Layout::flow : layout_of_tag(token, tag, is_foreign);
        open_hidden_ += layout == Layout::none ? 1 : 0;
        writer_.open(layout);
        open_.open(tag, layout, is_foreign && token.self_closing);
    }

    void on_end_tag(std::string_view tag) {
        // Browsers make an empty element of these two when there is none to end.
        if (!open_.close(tag) && (tag == "p" || tag == "br") && open_hidden_ == 0) {
            writer_.close(Layout::block);
        }
    }

    void on_close(Layout layout) {
        open_hidden_ -= layout == Layout::none ? 1 : 0;
        writer_.close(layout);
    }

    LineWriter writer_;
    std::size_t open_hidden_ = 0;
    OpenElements open_;
};

}  // namespace

std::string text_without_tree(std::string_view utf8) {
    return TextReader().read(utf8);
}

}  // namespace amble::dom
