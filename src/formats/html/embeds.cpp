#include "formats/html/embeds.hpp"

#include <algorithm>
#include <array>

#include "base/word_list.hpp"
#include "formats/html/media_type.hpp"
#include "formats/url/query.hpp"
#include "formats/url/suffix.hpp"

namespace amble::html {
namespace {

bool loads_its_target(std::string_view rel) {
    static constexpr auto loading = std::to_array<std::string_view>(
        {"stylesheet", "icon", "preload", "modulepreload", "manifest", "apple-touch-icon",
         "apple-touch-icon-precomposed", "mask-icon"});
    const std::string words = lowercase(rel.substr(0, 1000));
    return std::ranges::any_of(split(words, " \t\n\f\r"), [](std::string_view word) {
        return std::ranges::find(loading, word) != loading.end();
    });
}

/// Takes what follows a candidate's URL, up to the first comma outside parentheses.
void skip_descriptors(std::string_view& srcset) {
    bool in_parentheses = false;
    while (!srcset.empty() && (in_parentheses || srcset.front() != ',')) {
        in_parentheses = in_parentheses ? srcset.front() != ')' : srcset.front() == '(';
        srcset.remove_prefix(1);
    }
}

/// The scripts that load pictures late have no common name for where they keep them.
bool names_late_source(std::string_view name) {
    return name.contains("src") || name.contains("lazy") || name == "data-original" ||
           name == "data-original-set" || name == "data-echo" || name == "data-poster";
}

bool names_late_background(std::string_view name) {
    return name.starts_with("data-bg") || name.starts_with("data-background");
}

/// Such attributes also hold flags, colours, sizes and templates.
bool looks_like_a_file(std::string_view value) {
    const std::string_view path = value.substr(0, value.find_first_of("?#"));
    const std::size_t dot = path.rfind('.');
    const bool has_suffix = dot != std::string_view::npos && dot > 0 &&
                            kind_of_suffix(path.substr(dot + 1)) != SuffixKind::page;
    return names_a_resource(value) && value.find_first_of("{<") == std::string_view::npos &&
           (has_suffix || value.starts_with('/') || value.contains("://"));
}

bool has_picture_suffix(std::string_view value) {
    const std::string path = lowercase(value.substr(0, value.find('?')));
    return std::ranges::any_of(
        std::array{".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg"},
        [&path](std::string_view end) { return path.ends_with(end); });
}

class EmbedFinder {
public:
    EmbedFinder(const Token& token, const ReferenceSink& sink) : token_(&token), sink_(&sink) {}

    void in_html() const {
        switch (token_->tag) {
            case Tag::image:  // The tree builder reads it as `img`.
            case Tag::img:
            case Tag::source:
                url_in("src");
                srcset_in("srcset");
                break;
            case Tag::video:
                url_in("src");
                url_in("poster");
                break;
            case Tag::audio:
            case Tag::embed:
            case Tag::script:
            case Tag::track:
                url_in("src");
                break;
            case Tag::object:
                url_in("data");
                break;
            case Tag::input:
                if (equals_ignoring_case(value_of("type"), "image")) {
                    url_in("src");
                }
                break;
            case Tag::link:
                if (loads_its_target(value_of("rel"))) {
                    url_in("href");
                    srcset_in("imagesrcset");
                }
                break;
            case Tag::body:
            case Tag::table:
            case Tag::td:
            case Tag::th:
            case Tag::tr:
                url_in("background");
                break;
            default:
                break;
        }
    }

    void in_svg() const {
        if (token_->tag == Tag::image || token_->tag == Tag::script || token_->tag == Tag::use) {
            url_in(token_->find("href") ? "href" : "xlink:href");
        }
    }

    /// Where a script would find a file to load once the element comes into view.
    void in_data_attributes() const {
        const Tag tag = token_->tag;
        const bool is_medium = tag == Tag::img || tag == Tag::source || tag == Tag::video ||
                               tag == Tag::audio || tag == Tag::script;
        for (const Attribute& attribute : token_->attributes) {
            if (!starts_with_ignoring_case(attribute.name, "data-")) {
                continue;
            }
            const std::string name = lowercase(attribute.name);
            if (names_late_background(name) || (is_medium && names_late_source(name)) ||
                (tag != Tag::iframe && name == "data-src" && has_picture_suffix(attribute.value))) {
                late_file_in(name, decode(attribute.value, TextKind::attribute));
            }
        }
    }

    void in_style() const { find_css_references(value_of("style"), *sink_); }

private:
    std::string value_of(std::string_view name) const {
        return token_->attribute(name).value_or("");
    }

    void url_in(std::string_view name) const {
        if (const std::string reference = value_of(name); names_a_resource(reference)) {
            (*sink_)(reference);
        }
    }
    void late_file_in(std::string_view name, std::string_view value) const {
        const ReferenceSink if_a_file = [this](std::string_view reference) {
            if (looks_like_a_file(trim(reference))) {
                (*sink_)(reference);
            }
        };
        if (name.ends_with("set")) {
            find_srcset_references(value, if_a_file);
        } else if (value.contains("url(")) {
            find_css_references(value, *sink_);
        } else {
            if_a_file(value);
        }
    }

    void srcset_in(std::string_view name) const { find_srcset_references(value_of(name), *sink_); }

    const Token* token_;
    const ReferenceSink* sink_;
};

}  // namespace

void find_embeds(const Token& token, Namespace space, const ReferenceSink& sink) {
    const EmbedFinder finder(token, sink);
    if (space == Namespace::html) {
        finder.in_html();
        finder.in_data_attributes();
    } else if (space == Namespace::svg) {
        finder.in_svg();
    }
    finder.in_style();
}

bool names_a_page(std::string_view relation, std::string_view content_type) {
    const std::string rel = lowercase(relation.substr(0, 1000));
    const std::string type = media_type(content_type);
    const auto is_of_a_page = [](std::string_view word) {
        return is_listed(word,
                         " next prev previous first last start up index contents chapter section"
                         " appendix glossary help author license copyright canonical alternate"
                         " amphtml ");
    };
    return (type.empty() || is_html_type(type)) && !loads_its_target(rel) &&
           std::ranges::any_of(split(rel, " \t\n\f\r"), is_of_a_page);
}

void find_srcset_references(std::string_view srcset, const ReferenceSink& sink) {
    while (!srcset.empty()) {
        if (is_space(srcset.front()) || srcset.front() == ',') {
            srcset.remove_prefix(1);
            continue;
        }
        std::string_view reference(srcset.begin(), std::ranges::find_if(srcset, is_space));
        srcset.remove_prefix(reference.size());
        if (reference.ends_with(',')) {
            reference = reference.substr(0, reference.find_last_not_of(',') + 1);
        } else {
            skip_descriptors(srcset);
        }
        if (names_a_resource(reference)) {
            sink(reference);
        }
    }
}

}  // namespace amble::html
