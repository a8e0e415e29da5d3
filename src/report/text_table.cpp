#include "report/text_table.hpp"

#include "store/good_copies.hpp"

namespace amble {

void export_text(Workspace& workspace, TextPart part, RowWriter& writer, const Sieve& sieve) {
    writer.begin({"url", "fetched_at", "title", "language", "declared_language", "truncated",
                  "wishes", "text"});
    each_best_copy(workspace.database(), [&](const PageRow& page) {
        if (!is_served_page(page) || !sieve.passes_url(page.url)) {
            return;
        }
        const auto found = or_throw(read_page_text(workspace, page, part));
        if (!found || found->text.empty()) {
            return;
        }
        const std::string language = found->language();
        const std::vector<std::string_view> names = page.wishes.names();
        const std::vector<std::string> wishes(names.begin(), names.end());
        writer.write({page.url, page.fetched_at, text_or_null(page.title), text_or_null(language),
                      text_or_null(found->declared_language), page.truncated, wishes, found->text});
    });
}

}  // namespace amble
