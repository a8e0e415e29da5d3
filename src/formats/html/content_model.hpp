#pragma once

#include "formats/html/tokenizer.hpp"

// How a start tag changes the reading of what follows it, with or without a tree.
namespace amble::html {

enum class Namespace { html, svg, mathml };

/// The state in which the tokenizer reads the content of this HTML element.
constexpr State state_inside(Tag tag) {
    switch (tag) {
        case Tag::title:
        case Tag::textarea:
            return State::rcdata;
        case Tag::iframe:
        case Tag::noembed:
        case Tag::noframes:
        case Tag::style:
        case Tag::xmp:
            return State::rawtext;
        case Tag::script:
            return State::script_data;
        case Tag::plaintext:
            return State::plaintext;
        default:
            return State::data;
    }
}

/// Whether this start tag ends the SVG or MathML that it stands in.
bool breaks_out(const Token& token);
/// Whether this start tag opens an SVG or MathML element that holds HTML.
bool is_integration_point(const Token& token, Namespace space);
/// Whether a `template` with this `shadowrootmode` is shown, as a declarative shadow root.
bool is_shadow_root(std::string_view mode);

}  // namespace amble::html
