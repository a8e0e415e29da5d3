#include "results/dead_links/linked_pages.hpp"

#include "engine/store/good_copies.hpp"
#include "engine/store/host_notes.hpp"

namespace amble {

StringMap<Time> WorkspacePages::missing_hosts() {
    return load_missing_hosts(database_);
}

std::vector<PageRow> WorkspacePages::rechecks() {
    std::vector<PageRow> answers;
    auto rows =
        database_.query("SELECT url, status, bot_check, redirect_to, checked_at FROM rechecks");
    while (rows.next()) {
        PageRow& row = answers.emplace_back();
        rows.read(row.url, row.status, row.bot_check, row.redirect_to, row.fetched_at);
    }
    return answers;
}

void WorkspacePages::each_state(const StateVisitor& visit) {
    each_page(database_, [&](const PageRow& page) {
        const auto copy = find_good_copy(database_, page);
        visit(page, copy ? copy->redirect_to : page.redirect_to);
    });
}

void WorkspacePages::each_with_links(const LinksVisitor& visit) {
    auto rows = database_.query(
        "SELECT page, url, packed FROM links JOIN pages ON pages.id = page ORDER BY page");
    while (rows.next()) {
        visit(rows.get<PageId>(0), rows.get<std::string_view>(1), rows.get<std::string_view>(2));
    }
}

bool WorkspacePages::has_page(std::string_view url) {
    return find_page(database_, key_of(url)).has_value();
}

std::string WorkspacePages::url_of(PageId page) {
    return database_.value<std::string>("SELECT url FROM pages WHERE id = ?", page);
}

}  // namespace amble
