#include "jobs/audit/result_records.hpp"

#include <algorithm>
#include <cmath>

#include "formats/sitemap/date.hpp"
#include "formats/url/suffix.hpp"

namespace amble::audit {
namespace {

std::vector<std::string_view> valid_lastmods(const Model& model) {
    std::vector<std::string_view> lastmods(model.size());
    for (const Listing& listing : model.listings()) {
        const std::string_view written = model.text(listing.lastmod);
        if (sitemap::is_w3c_date(written) &&
            sitemap::parse_date(written) <= model.audit_context().now + 24h) {
            lastmods[listing.url.value] = written;
        }
    }
    return lastmods;
}

AuditedPageRow audited_row(const Visit& visit, const UrlMetrics& metrics) {
    const Answer& answer = visit.answer;
    AuditedPageRow row{.indexability = std::string(name_of(metrics.indexability)),
                       .inlinks = metrics.inlinks,
                       .outlinks = metrics.outlinks,
                       .link_score = metrics.link_score,
                       .in_sitemap = metrics.in_sitemap,
                       .first_byte = answer.first_byte,
                       .size = answer.status != 0 ? std::optional(answer.size) : std::nullopt};
    if (answer.page) {
        const Snapshot& seen = answer.page->seen();
        row.description = seen.description;
        row.h1 = seen.h1;
        row.canonical = seen.canonical;
        row.words = seen.words;
        row.language = answer.page->language;
    }
    return row;
}

void add_lab_figures(AuditedPageRow& row, const Measurement& measurement) {
    if (const auto& speed = measurement.speed) {
        row.lcp = speed->lcp;
        row.cls_thousandths = std::llround(speed->cls * 1000);
        row.blocking_time = speed->blocking_time;
    }
}

std::optional<int> status_at(const Model& model, UrlId id) {
    const Visit* visit = model.visit(id);
    return visit && visit->answer.status != 0 ? std::optional(visit->answer.status) : std::nullopt;
}

std::string why_no_status(const Model& model, UrlId id) {
    if (const Visit* visit = model.visit(id)) {
        return visit->answer.error ? visit->answer.error->cause : "";
    }
    const std::string reason(model.text(model[id].reason));
    if (model[id].fate == UrlState::disallowed) {
        return "robots.txt disallows it: " + reason;
    }
    return reason.empty() ? "it was not requested" : reason;
}

OutcomeRow outcome_row(const Model& model, UrlId id, const RedirectChain& chain) {
    OutcomeRow row{
        .url = model.spelling(id).href(), .status = status_at(model, id), .hops = chain.hops};
    if (chain.loops) {
        row.problem = "the redirects go round in a loop";
    } else {
        row.final_url = model.spelling(chain.end).href();
        row.final_status = status_at(model, chain.end);
        row.problem = row.final_status ? "" : why_no_status(model, chain.end);
    }
    if (const auto found = model.redirect_map().find(id); found != model.redirect_map().end()) {
        row.expected = model.spelling(found->second).href();
    }
    return row;
}

/// Sorted.
std::vector<UrlKey> keys_of(const Model& model, bool were_requested) {
    std::vector<UrlKey> keys;
    for (const UrlId id : model.ids()) {
        if ((model.visit(id) != nullptr) == were_requested &&
            model[id].fate != UrlState::disallowed) {
            keys.push_back(key_of(model.href(id)));
        }
    }
    std::ranges::sort(keys);
    return keys;
}

PageStateRow state_row(const Model& model, UrlId id, const UrlMetrics& metrics) {
    const auto measured = model.measurements().find(id);
    PageStateRow row{
        .url = std::string(model.href(id)),
        .status = status_at(model, id),
        .indexability = std::string(name_of(metrics.indexability)),
        .in_sitemap = metrics.in_sitemap,
        .was_measured = measured != model.measurements().end() && measured->second.failure.empty()};
    if (metrics.depth != UrlMetrics::unreached) {
        row.depth = metrics.depth;
    }
    if (const auto target =
            model.visit(id) ? model.visit(id)->first(ReferenceKind::redirect) : std::nullopt) {
        row.redirect_to = model.href(*target);
    }
    if (const PageFacts* page = model.page(id)) {
        const Snapshot& seen = page->seen();
        row.title = seen.title;
        row.description = seen.description;
        row.h1 = seen.h1;
        row.canonical = seen.canonical;
        row.words = seen.words;
        row.language = page->language;
    }
    return row;
}

}  // namespace

void record_url_metrics(sql::Database& database, const Model& model, const Results& results,
                        const Issues& issues, const AuditSettings& settings) {
    const std::vector<std::string_view> lastmods = valid_lastmods(model);
    for (const UrlId id : results.pages) {
        const std::optional<PageId> page = find_page_id(database, key_of(model.href(id)));
        if (!page) {
            continue;
        }
        const UrlMetrics& metrics = results.metrics(id);
        AuditedPageRow row = audited_row(*model.visit(id), metrics);
        row.lastmod = lastmods[id.value];
        row.segment = segment_of(settings.segments, model.href(id));
        row.errors = issues.count_at(id, Severity::error);
        row.warnings = issues.count_at(id, Severity::warning);
        row.notices = issues.count_at(id, Severity::notice);
        if (const auto found = model.measurements().find(id); found != model.measurements().end()) {
            add_lab_figures(row, found->second);
        }
        audited_pages_table.write(
            database, "INSERT INTO audited_pages (page, {columns}) VALUES ($1, {values})", row,
            *page);
        if (metrics.depth != UrlMetrics::unreached) {
            set_depth(database, *page, static_cast<int>(metrics.depth));
        }
    }
}

void record_outcomes(sql::Database& database, const Model& model, const Results& results,
                     const AuditSettings& settings) {
    std::vector<bool> is_mapped(model.size());
    for (const RedirectMap::Row& row : settings.redirects.rows) {
        if (const auto id = model.find(row.old_address.on(model.audit_context().start))) {
            is_mapped[id->value] = true;
        }
    }
    for (const UrlId id : model.ids()) {
        const Visit* visit = model.visit(id);
        if (is_mapped[id.value] ||
            (visit && (visit->answer.is_redirect() || visit->answer.purpose >= Purpose::outside))) {
            OutcomeRow row = outcome_row(model, id, results.redirects[id.value]);
            row.is_mapped = is_mapped[id.value];
            outcomes_table.save(database, row);
        }
    }
}

void record_page_states(sql::Database& database, const Model& model, const Results& results,
                        const AuditRow& audit) {
    database.run("DELETE FROM audits WHERE id IS NOT (SELECT max(id) FROM audits WHERE id < ?)",
                 audit.number);
    database.run("DELETE FROM page_states WHERE audit NOT IN (SELECT id FROM audits)");
    audits_table.save(database, audit);
    database.run("UPDATE audits SET requested = ?, passed_over = ? WHERE id = ?",
                 keys_of(model, true), keys_of(model, false), audit.number);
    const auto save = [&](UrlId id) {
        page_states_table.write(database,
                                "INSERT INTO page_states (audit, {columns}) VALUES ($1, {values})",
                                state_row(model, id, results.metrics(id)), audit.number);
    };
    std::ranges::for_each(results.pages, save);
    // A page that robots.txt has closed since the last audit is not gone.
    for (const UrlId id : model.ids()) {
        if (model[id].fate == UrlState::disallowed && results.metrics(id).internal &&
            !has_non_page_suffix(model.url(id))) {
            save(id);
        }
    }
}

}  // namespace amble::audit
