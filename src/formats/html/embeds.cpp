#include "formats/html/embeds.hpp"

#include <algorithm>
#include <array>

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
    void srcset_in(std::string_view name) const { find_srcset_references(value_of(name), *sink_); }

    const Token* token_;
    const ReferenceSink* sink_;
};

}  // namespace

void find_embeds(const Token& token, Namespace space, const ReferenceSink& sink) {
    const EmbedFinder finder(token, sink);
    if (space == Namespace::html) {
        finder.in_html();
    } else if (space == Namespace::svg) {
        finder.in_svg();
    }
    finder.in_style();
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
