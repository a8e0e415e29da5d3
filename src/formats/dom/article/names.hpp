#pragma once

#include <cstdint>
#include <string_view>

namespace amble::dom::article {

/// What an element is for, by its own account. Of several accounts the later in this list wins.
enum class Purpose : std::uint8_t {
    unknown,
    /// "content", "post": perhaps the article.
    content,
    /// "header": the site's if it stands outside the content, and else a section's.
    header,
    /// "caption": what is said of a picture.
    caption,
    /// "meta", "author": template if it is short, and often a wrapper if it is not.
    detail,
    /// "entry-content", `itemprop=articleBody`: the article's text.
    body,
    /// "toc": a table of contents.
    contents,
    /// "note", "footnote": part of the text, even in an `aside`.
    note,
    /// Menus, banners, share bars and other parts of the template.
    furniture,
    /// Readers' comments, which may well be longer than the article.
    comments,
};

/// What the words of a `class` or an `id` say.
Purpose purpose_of_names(std::string_view names);

}  // namespace amble::dom::article
