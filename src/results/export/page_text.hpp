#pragma once

#include <optional>
#include <string>

#include "engine/store/page_rows.hpp"
#include "engine/store/workspace.hpp"

// The text of the pages that a workspace holds.
namespace amble {

enum class TextPart {
    /// All that a reader sees.
    visible,
    /// The same several times faster, but for the order of text in misnested tags.
    visible_roughly,
    /// Without the menus and sidebars.
    main,
};

struct PageText {
    std::string text;
    /// From `<html lang>`, or else Content-Language, as it is written there.
    std::string declared_language;

    /// As `language_of` gives it.
    std::string language() const;
};

/// Whether it is a page that was served, not an error, a redirect or a file, and was kept.
bool is_served_page(const PageRow& page);

/// As the browser rendered it, if an audit did. Nothing unless the page is HTML or plain text.
/// Fails if its archive is gone or damaged.
Result<std::optional<PageText>> read_page_text(Workspace& workspace, const PageRow& page,
                                               TextPart part);

}  // namespace amble
