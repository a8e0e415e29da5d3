#include "formats/html/page.hpp"

#include <algorithm>
#include <limits>

#include "formats/html/charset.hpp"
#include "formats/html/collapsed_text.hpp"
#include "formats/html/convert.hpp"
#include "formats/html/embeds.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/references.hpp"
#include "formats/html/refresh.hpp"
#include "formats/html/script_imports.hpp"
#include "formats/html/token_stream.hpp"

namespace amble::html {
namespace {

const TagFilter& tags_to_read(bool with_embeds) {
    // Any tag can have a `style` attribute.
    static const TagFilter for_embeds = TagFilter::every_start_tag();
    static const TagFilter for_links =
        TokenStream::filter_for({Tag::a, Tag::area, Tag::base, Tag::frame, Tag::meta});
    return with_embeds ? for_embeds : for_links;
}

/// Reads UTF-8 that may be malformed. Repairing it would move no markup, so only the little that is
/// taken out of the page is checked, and the rest is never touched twice.
class PageReader {
public:
    PageReader(std::string_view text, StreamOptions stream, bool with_embeds)
        : tokens_(text, stream), with_embeds_(with_embeds) {
        constexpr std::size_t usual_bytes_per_link = 256;
        page_.links.reserve(std::min(text.size() / usual_bytes_per_link, most_links));
    }

    Page read(const Url& url, const Encoding& encoding) && {
        const TagFilter& filter = tags_to_read(with_embeds_);
        while (const Token* token = tokens_.next()) {
            if (!tokens_.in_template()) {
                on_token(*token);
            }
            if (!anchor_) {
                tokens_.skip(filter);
            }
        }
        close_anchor();
        resolve_links(url, encoding);
        page_.charset = encoding.name;
        return std::move(page_);
    }

private:
    void on_token(const Token& token) {
        if (token.kind == TokenKind::start_tag) {
            on_start_tag(token);
        } else if (token.kind == TokenKind::end_tag) {
            on_end_tag(token);
        } else if (token.kind == TokenKind::text) {
            on_text(token);
        }
    }

    void on_start_tag(const Token& token) {
        const Namespace space = tokens_.element_namespace();
        if (token.tag == Tag::a && space != Namespace::mathml) {
            open_anchor(token, space);
        } else if (space == Namespace::html) {
            on_html_start_tag(token);
        }
        if (with_embeds_) {
            find_embeds(token, space, embed_sink());
        }
    }

    void on_html_start_tag(const Token& token) {
        switch (token.tag) {
            case Tag::area:
                add_area(token);
                break;
            case Tag::base:
                if (!base_) {
                    base_ = token.attribute("href");
                }
                break;
            case Tag::frame:
            case Tag::iframe:
                add_frame(token);
                break;
            case Tag::img:
                note_image(token);
                break;
            case Tag::link:
                add_relation(token);
                break;
            case Tag::script:
                script_type_ = with_embeds_ ? lowercase(short_value(token.find("type"))) : "";
                break;
            case Tag::meta:
                add_meta(token);
                break;
            case Tag::title:
                ++titles_;
                break;
            default:
                note_boundary(token.tag);
        }
    }

    void on_end_tag(const Token& token) {
        // An anchor left open goes on into the next paragraph, but not into the next cell.
        if (token.tag == Tag::a || token.tag == Tag::td || token.tag == Tag::th) {
            close_anchor();
        } else {
            note_boundary(token.tag);
        }
    }

    void on_text(const Token& token) {
        const Tag parent = tokens_.text_parent();
        if (parent == Tag::style && with_embeds_) {
            find_css_references(token.text(), embed_sink());
        } else if (parent == Tag::script && with_embeds_) {
            read_inline_script(token.data);
        } else if (parent == Tag::title && token.text_kind == TextKind::rcdata && titles_ == 1) {
            CollapsedText title(longest_title);
            title.append(token.data, token.text_kind);
            page_.title = title.take();
        } else if (anchor_ && token.text_kind != TextKind::raw && parent != Tag::style &&
                   parent != Tag::script) {
            text_.append(token.data, token.text_kind);
            if (text_.full()) {
                close_anchor();
            }
        }
    }

    void open_anchor(const Token& token, Namespace space) {
        close_anchor();
        const Attribute* href = token.find("href");
        if (href == nullptr && space == Namespace::svg) {
            href = token.find("xlink:href");
        }
        if (href == nullptr || !has_room()) {
            return;
        }
        add_link(spellings_.add_attribute(href->value), LinkKind::anchor);
        read_rel(token);
        if (!tokens_.is_empty_element(token)) {
            anchor_ = page_.links.size() - 1;
        }
    }

    void close_anchor() {
        if (!anchor_) {
            return;
        }
        if (text_.empty()) {
            text_.append(image_alt_, TextKind::attribute);
        }
        page_.links[*anchor_].text = text_.take();
        anchor_.reset();
        image_alt_ = {};
    }

    void note_boundary(Tag tag) {
        if (anchor_ && parts_words(tag)) {
            text_.append_space();
        }
    }

    void note_image(const Token& token) {
        if (const Attribute* alt = token.find("alt"); alt && anchor_ && image_alt_.empty()) {
            image_alt_ = trim(alt->value);
        }
    }

    void add_area(const Token& token) {
        if (const Attribute* href = token.find("href"); href && has_room()) {
            add_link(spellings_.add_attribute(href->value), LinkKind::anchor);
            read_rel(token);
            page_.links.back().text = short_value(token.find("alt"));
        }
    }

    void add_frame(const Token& token) {
        for (const std::string_view name : {"src", "data-src", "data-lazy-src"}) {
            const std::string source = token.attribute(name).value_or("");
            if ((with_embeds_ || name == "src") && names_a_resource(source) && has_room()) {
                add_link(spellings_.add(source), LinkKind::frame);
            }
        }
    }

    void add_relation(const Token& token) {
        const Attribute* href = with_embeds_ ? token.find("href") : nullptr;
        if (href && names_a_page(short_value(token.find("rel")), short_value(token.find("type"))) &&
            has_room()) {
            add_link(spellings_.add_attribute(href->value), LinkKind::relation);
            read_rel(token);
        }
    }

    void read_inline_script(std::string_view script) {
        if (script_type_ == "importmap") {
            find_mapped_modules(script, embed_sink());
        } else if (script_type_.empty() || script_type_ == "module" ||
                   script_type_.ends_with("script")) {
            find_imports(script, embed_sink());
        }
    }

    void add_meta(const Token& token) {
        const std::string content = token.attribute("content").value_or("");
        const std::string name = lowercase(short_value(token.find("name")));
        if (!name.empty() && page_.metas.size() < most_metas) {
            page_.metas.push_back({name, valid_prefix(content, longest_meta)});
        }
        if (equals_ignoring_case(short_value(token.find("http-equiv")), "refresh")) {
            if (const auto target = refresh_target(content); target && has_room()) {
                add_link(spellings_.add(*target), LinkKind::refresh);
            }
        }
    }

    ReferenceSink embed_sink() {
        return [this](std::string_view reference) {
            if (has_room()) {
                add_link(spellings_.add(reference), LinkKind::embed);
            }
        };
    }

    /// Ask only with a link in hand, since a "no" is recorded as a loss.
    bool has_room() {
        page_.has_unread_links = page_.links.size() == most_links;
        return !page_.has_unread_links;
    }

    /// Until `resolve_links`, a link's target is the number of its spelling.
    void add_link(std::uint32_t spelling, LinkKind kind) {
        Link& link = page_.links.emplace_back();
        link.target = spelling;
        link.kind = kind;
    }

    void read_rel(const Token& token) {
        if (const Attribute* rel = token.find("rel")) {
            page_.links.back().rel = lowercase(short_value(rel));
        }
    }

    std::string short_value(const Attribute* attribute) {
        if (attribute != nullptr) {
            value_.append(attribute->value, TextKind::attribute);
        }
        return value_.take();
    }

    void resolve_links(const Url& url, const Encoding& encoding) {
        constexpr std::uint32_t no_target = std::numeric_limits<std::uint32_t>::max();
        Resolver resolver(url, encoding);
        if (base_) {
            resolver.set_base(*base_);
        }
        std::vector<std::uint32_t> targets(spellings_.size(), no_target);
        page_.targets.reserve(spellings_.size());
        for (std::uint32_t number = 0; number < spellings_.size(); ++number) {
            if (std::optional<Url> target = resolver.resolve(spellings_[number])) {
                targets[number] = static_cast<std::uint32_t>(page_.targets.size());
                page_.targets.push_back(std::move(*target));
            }
        }
        page_.has_unread_links = page_.has_unread_links || resolver.is_spent();
        if (page_.targets.size() < targets.size()) {
            for (Link& link : page_.links) {
                link.target = targets[link.target];
            }
            std::erase_if(page_.links, [](const Link& link) { return link.target == no_target; });
        }
    }

    TokenStream tokens_;
    bool with_embeds_;
    Page page_;
    Spellings spellings_;
    std::optional<std::string> base_;
    std::size_t titles_ = 0;
    /// Of the latest script.
    std::string script_type_;

    /// The link whose text is being gathered, and what stands in if it has none.
    std::optional<std::size_t> anchor_;
    CollapsedText text_{longest_link_text};
    std::string_view image_alt_;
    CollapsedText value_{longest_rel};
};

}  // namespace

Page read_page(std::string_view bytes, std::string_view content_type, const Url& url,
               ReadOptions options) {
    const SniffedDocument document = sniff_document(bytes, content_type);
    const Encoding& encoding = *document.encoding;
    std::string_view text = document.bytes;
    std::string converted;
    if (&encoding != &utf8() && !(encoding.keeps_ascii() && is_ascii(text))) {
        converted = to_utf8(text, encoding);
        text = converted;
    }
    const StreamOptions stream{media_type(content_type) == xhtml_type, options.scanner};
    return PageReader(text, stream, options.with_embeds).read(url, encoding);
}

}  // namespace amble::html
