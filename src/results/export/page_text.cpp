#include "results/export/page_text.hpp"

#include <algorithm>
#include <array>

#include "results/export/language.hpp"

namespace amble {
namespace {

bool is_served(const PageRow& page) {
    return page.was_served() && page.place;
}

bool is_media(std::string_view type) {
    return type.starts_with("image/") || type.starts_with("audio/") || type.starts_with("video/") ||
           type.contains("font");
}

/// These are text, but not for reading. Servers often send them under a vague type.
bool is_part_of_a_page(const PageRow& file) {
    constexpr auto endings = std::to_array<std::string_view>(
        {".css", ".js", ".map", ".mjs", ".svg", ".vtt", ".webmanifest", "manifest.json"});
    const std::string_view path = std::string_view(file.url).substr(0, file.url.find('?'));
    const std::string& type = file.content_type;
    return type == "text/css" || type.ends_with("script") || type.contains("manifest") ||
           std::ranges::any_of(endings, [&](std::string_view end) { return path.ends_with(end); });
}

/// A document in a format that amble cannot read, as opposed to an archive or a program.
bool is_office_type(std::string_view type) {
    return type.contains("msword") || type.contains("ms-excel") || type.contains("ms-powerpoint") ||
           type.contains("officedocument") || type.contains("opendocument") ||
           type.ends_with("/rtf") || type.ends_with("/epub+zip");
}

/// An embed of any other type is a page's data, and not for reading.
bool is_shown_as_document(std::string_view type) {
    return type == "application/pdf" || type == "application/octet-stream" || type == "text/csv" ||
           is_office_type(type);
}

}  // namespace

std::string PageText::language() const {
    return language_of(text, declared_language);
}

bool is_served_page(const PageRow& page) {
    return !page.is_asset && is_served(page);
}

bool may_have_text(const PageRow& page) {
    return is_served(page) && !is_media(page.content_type) &&
           !(page.is_asset && is_part_of_a_page(page)) &&
           (!page.is_embed() || is_shown_as_document(page.content_type));
}

StoredPage::StoredPage(Workspace& workspace, PageRow page, bool is_latest)
    : row_(std::move(page)),
      archive_(workspace.archives().path_of(row_.place->archive)),
      rendering_(is_latest ? load_rendering(workspace.database(), row_.id) : std::nullopt) {}

Bytes StoredPage::size() const {
    return row_.place->size + (rendering_ ? size_of(*rendering_) : Bytes());
}

Result<std::optional<Content>> StoredPage::read(ContentParts wanted) const {
    const auto stored = warc::read_response(archive_, row_.place->offset, row_.place->size);
    if (!stored) {
        return std::unexpected(stored.error());
    }
    Content content =
        read_content({.bytes = stored->content,
                      .content_type = stored->head.find("Content-Type").value_or(""),
                      .content_language = stored->head.find("Content-Language").value_or(""),
                      .url = Url::parse(row_.url),
                      .rendering = rendering_},
                     wanted);
    const bool is_page = content.kind == document::Kind::html;
    // HTML in the place of an embedded file is an error page. Of a file that a job does not take,
    // it keeps only the head.
    if (is_page ? row_.is_embed()
                : stored->content.empty() || (content.kind == document::Kind::other &&
                                              !is_office_type(row_.content_type))) {
        return std::nullopt;
    }
    if (content.problem && content.problem->cause == document::Problem::Cause::damaged &&
        row_.truncated) {
        content.problem->message = "only the start of the file was stored; see --max-body";
    }
    return content;
}

Result<std::optional<PageText>> read_page_text(Workspace& workspace, const PageRow& page,
                                               TextPart part) {
    if (!page.place || is_media(page.content_type)) {
        return std::nullopt;
    }
    const bool is_main = part == TextPart::main;
    auto read = StoredPage(workspace, page).read({.text = !is_main, .main_text = is_main});
    if (!read) {
        return std::unexpected(read.error());
    }
    std::optional<Content>& content = *read;
    if (!content || content->problem) {
        return std::nullopt;
    }
    return PageText{std::move(is_main ? content->main_text : content->text),
                    std::move(content->declared_language)};
}

}  // namespace amble
