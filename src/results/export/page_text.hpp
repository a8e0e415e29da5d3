#pragma once

#include <optional>
#include <string>

#include "engine/store/page_rows.hpp"
#include "engine/store/workspace.hpp"
#include "results/export/reading.hpp"

// The text of the pages and documents that a workspace holds.
namespace amble {

enum class TextPart {
    /// All that a reader sees.
    visible,
    /// Without the site's template.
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

/// Whether it is a served page, or a served file that may be a document: not a picture, a style
/// sheet or a script.
bool may_have_text(const PageRow& page);

/// What it takes to read a stored response without the database, and so on any thread.
class StoredPage {
public:
    /// `page` has a place. Only a page's latest version can have been rendered.
    StoredPage(Workspace& workspace, PageRow page, bool is_latest = true);

    const PageRow& row() const { return row_; }
    /// How much it has to read.
    Bytes size() const;

    /// As the browser rendered it, if one did. Nothing for a file that is no page or document,
    /// such as a picture. Fails if its archive is gone or damaged.
    Result<std::optional<Content>> read(ContentParts wanted) const;

private:
    PageRow row_;
    Path archive_;
    std::optional<std::string> rendering_;
};

/// Nothing if it has no text, or is a document whose text cannot be had.
/// Fails if its archive is gone or damaged.
Result<std::optional<PageText>> read_page_text(Workspace& workspace, const PageRow& page,
                                               TextPart part);

}  // namespace amble
