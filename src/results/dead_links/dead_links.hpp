#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/store/page_rows.hpp"
#include "engine/store/workspace.hpp"
#include "results/export/row_writer.hpp"
#include "results/export/url_filter.hpp"

namespace amble {

/// A URL whose latest answer was 404 or 410, or whose host does not exist. A refusal, an error, a
/// bot check or silence says nothing of whether a page is there, so none of those counts.
struct DeadLink {
    std::string url;
    /// Nothing if there is no such host.
    std::optional<int> status;
    Time checked_at;
    /// The pages that link to it or to one of `via`, in the order met.
    std::vector<PageId> linked_from;
    /// Linked URLs that redirect to it.
    std::vector<std::string> via;

    /// "404", "no such host"
    std::string cause() const;
};

constexpr bool says_gone(std::optional<int> status, bool is_bot_check) {
    return (status == 404 || status == 410) && !is_bot_check;
}

/// Most linked first. A page that nothing links to, such as a start URL, is among them.
std::vector<DeadLink> find_dead_links(Workspace& workspace, const UrlFilter& url_filter = {});

/// The URLs of the first `most` of `linked_from`.
std::vector<std::string> linking_urls(Workspace& workspace, const DeadLink& link,
                                      std::size_t most = SIZE_MAX);

void export_dead_links(Workspace& workspace, const std::vector<DeadLink>& links, RowWriter& writer);
/// Finds them too.
void export_dead_links(sql::Connection& database, RowWriter& writer);

}  // namespace amble
