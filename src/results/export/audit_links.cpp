#include "results/export/audit_links.hpp"

#include <array>
#include <unordered_map>

#include "base/text.hpp"
#include "engine/store/audit_rows.hpp"
#include "engine/store/packed_links.hpp"
#include "engine/store/page_queries.hpp"

namespace amble {
namespace {

struct AuditedLink {
    std::string_view from;
    std::string_view to;
    const html::Link& link;
    /// Both are empty after an audit by an earlier release.
    std::string_view place;
    std::string_view fragment;
};

void each_audited_link(sql::Database& database,
                       const std::function<void(const AuditedLink&)>& visit) {
    each_linking_page(database, [&](const LinkingPage& page) {
        const UnpackedLinks found = unpack_links(page.packed);
        const std::string details = load_link_details(database, page.id);
        std::string_view lines = details;
        for (const html::Link& link : found.links) {
            const auto [place, fragment] = split_once(take_line(lines), ' ');
            visit({page.url, found.targets[link.target], link, place, fragment});
        }
    });
}

/// Without a status if the URL was not requested.
OutcomeRow outcome_at(sql::Database& database, std::string_view url) {
    const UrlKey key = key_of(url);
    if (std::optional<OutcomeRow> outcome = find_outcome(database, key)) {
        return std::move(*outcome);
    }
    const PageRow page = find_page(database, key).value_or(PageRow());
    return {.status = page.status,
            .final_url = std::string(url),
            .final_status = page.status,
            .problem = page.error};
}

}  // namespace

void export_audited_links(Workspace& workspace, const ExportOptions& /*options*/,
                          RowWriter& writer) {
    constexpr auto kinds = std::to_array<std::string_view>({"anchor", "frame", "refresh"});
    sql::Database& database = workspace.database();
    std::unordered_map<UrlKey, std::optional<int>> statuses;
    writer.begin({"from", "to", "text", "rel", "kind", "status", "fragment", "place"});
    each_audited_link(database, [&](const AuditedLink& each) {
        const auto [status, is_first] = statuses.try_emplace(key_of(each.to));
        if (is_first) {
            status->second = outcome_at(database, each.to).status;
        }
        writer.write({each.from, each.to, each.link.text, each.link.rel,
                      kinds.at(std::to_underlying(each.link.kind)), number(status->second),
                      text_or_null(each.fragment), text_or_null(each.place)});
    });
}

void export_broken_links(Workspace& workspace, const ExportOptions& /*options*/,
                         RowWriter& writer) {
    sql::Database& database = workspace.database();
    std::unordered_map<UrlKey, OutcomeRow> broken;
    for (const std::string& target : load_broken_targets(database)) {
        broken.emplace(key_of(target), outcome_at(database, target));
    }
    writer.begin({"from", "to", "text", "place", "status", "final_url", "final_status", "problem"});
    each_audited_link(database, [&](const AuditedLink& each) {
        const auto found = broken.find(key_of(each.to));
        if (found != broken.end() && each.link.kind == html::LinkKind::anchor) {
            const OutcomeRow& outcome = found->second;
            writer.write({each.from, each.to, each.link.text, text_or_null(each.place),
                          number(outcome.status), text_or_null(outcome.final_url),
                          number(outcome.final_status), text_or_null(outcome.problem)});
        }
    });
}

void export_redirects(Workspace& workspace, const ExportOptions& /*options*/, RowWriter& writer) {
    writer.begin({"url", "final_url", "final_status", "hops", "expected", "status", "problem"});
    each_redirect(workspace.database(), [&](const OutcomeRow& row) {
        writer.write({row.url, text_or_null(row.final_url), number(row.final_status),
                      number(row.hops), text_or_null(row.expected), number(row.status),
                      text_or_null(row.problem)});
    });
}

}  // namespace amble
