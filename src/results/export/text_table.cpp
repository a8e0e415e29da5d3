#include "results/export/text_table.hpp"

#include "engine/store/good_copies.hpp"
#include "results/export/language.hpp"
#include "results/export/ordered_work.hpp"
#include "results/export/unique_rows.hpp"
#include "results/export/versions.hpp"

namespace amble {
namespace {

TextRow text_row_of(const PageRow& page, Content content, TextPart part) {
    TextRow row{.url = page.url,
                .fetched_at = page.fetched_at,
                .title = page.title.empty() ? content.title : page.title,
                .declared_language = std::move(content.declared_language),
                .truncated = page.truncated,
                .preferences = page.preferences,
                .metadata = std::move(content.metadata),
                .content_type = std::move(content.media_type),
                .digest = content.digest(),
                .error = content.problem ? content.problem->message : "",
                .markdown = std::move(content.markdown)};
    row.text = std::move(part == TextPart::main ? content.main_text : content.text);
    row.language = language_of(row.text, row.declared_language);
    return row;
}

/// Nothing if the page gets no row.
std::optional<TextRow> read_text_row(const StoredPage& page, bool is_latest, TextPart part,
                                     bool with_markdown) {
    auto read = page.read({.text = part != TextPart::main,
                           .main_text = true,
                           .markdown = with_markdown,
                           .metadata = true});
    // Old archives may have been moved away on purpose, which must not cost the rest.
    if (!read && !is_latest) {
        const document::Problem problem{document::Problem::Cause::damaged, read.error().cause};
        return text_row_of(page.row(), {.media_type = page.row().content_type, .problem = problem},
                           part);
    }
    std::optional<Content> content = or_throw(std::move(read));
    if (!content || (content->main_text.empty() && !content->problem)) {
        return std::nullopt;
    }
    return text_row_of(page.row(), std::move(*content), part);
}

void begin_text_rows(RowWriter& writer, bool with_markdown) {
    std::vector<std::string_view> columns{
        "url",         "fetched_at", "title",        "language", "declared_language",
        "truncated",   "wishes",     "text",         "author",   "published",
        "description", "canonical",  "content_type", "digest",   "error"};
    if (with_markdown) {
        columns.emplace_back("markdown");
    }
    writer.begin(std::move(columns));
}

void write_text_row(RowWriter& writer, const TextRow& row, bool with_markdown) {
    const std::vector<std::string_view> names = row.preferences.names();
    const std::vector<std::string> preferences(names.begin(), names.end());
    const metadata::Metadata& about = row.metadata;
    std::vector<Cell> cells{row.url,
                            row.fetched_at,
                            text_or_null(row.title),
                            text_or_null(row.language),
                            text_or_null(row.declared_language),
                            row.truncated,
                            preferences,
                            row.text,
                            text_or_null(about.author),
                            text_or_null(about.published),
                            text_or_null(about.description),
                            text_or_null(about.canonical),
                            text_or_null(row.content_type),
                            text_or_null(row.digest),
                            text_or_null(row.error)};
    if (with_markdown) {
        cells.emplace_back(row.markdown);
    }
    writer.write(cells);
}

}  // namespace

void export_text(Workspace& workspace, TextPart part, RowWriter& writer,
                 const UrlFilter& url_filter, CorpusOptions options) {
    begin_text_rows(writer, options.with_markdown);
    const auto write = [&](const TextRow& row) {
        write_text_row(writer, row, options.with_markdown);
    };
    std::optional<UniqueRows> unique;
    if (options.unique) {
        unique.emplace();
    }
    const auto deliver = [&](const std::optional<TextRow>& row) {
        if (row) {
            unique ? unique->add(*row) : write(*row);
        }
    };

    OrderedWork work;
    const auto add = [&](const PageRow& row, bool is_latest) {
        if (!may_have_text(row) || !url_filter.passes_url(row.url)) {
            return;
        }
        StoredPage page(workspace, row, is_latest);
        const Bytes size = page.size();
        work.add(
            [&, is_latest, page = std::move(page)]() -> OrderedWork::Delivery {
                return [&deliver, found = read_text_row(page, is_latest, part,
                                                        options.with_markdown)] { deliver(found); };
            },
            size);
    };
    if (options.all_versions) {
        each_stored_version(workspace, add);
    } else {
        each_best_copy(workspace.database(), [&](const PageRow& row) { add(row, true); });
    }
    work.finish();
    if (unique) {
        unique->each_chosen(write);
    }
}

}  // namespace amble
