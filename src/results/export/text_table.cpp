#include "results/export/text_table.hpp"

#include "engine/store/good_copies.hpp"

namespace amble {

void export_text(Workspace& workspace, TextPart part, RowWriter& writer,
                 const UrlFilter& url_filter) {
    writer.begin({"url", "fetched_at", "title", "language", "declared_language", "truncated",
                  "wishes", "text"});
    each_best_copy(workspace.database(), [&](const PageRow& page) {
        if (!is_served_page(page) || !url_filter.passes_url(page.url)) {
            return;
        }
        const auto found = or_throw(read_page_text(workspace, page, part));
        if (!found || found->text.empty()) {
            return;
        }
        const std::string language = found->language();
        const std::vector<std::string_view> names = page.preferences.names();
        const std::vector<std::string> preferences(names.begin(), names.end());
        writer.write({page.url, page.fetched_at, text_or_null(page.title), text_or_null(language),
                      text_or_null(found->declared_language), page.truncated, preferences,
                      found->text});
    });
}

}  // namespace amble
