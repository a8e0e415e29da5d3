#include "jobs/audit/history.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/text.hpp"
#include "engine/store/page_rows.hpp"
#include "jobs/audit/past.hpp"

namespace amble::audit {
namespace {

bool was_rendered(const Model& model, UrlId id) {
    return model.page(id) && model.page(id)->rendered;
}

struct StoredFinding {
    std::int64_t id = 0;
    FindingName name;
    std::string_view severity;
    std::string_view detail;
    std::string_view other_urls;
    bool was_rendered = false;
    bool is_outdated = false;

    std::vector<FindingKey> keys(const Results& results) const {
        std::vector<FindingKey> all{key_for(name, results)};
        for (const std::string_view url : split(other_urls, "\n")) {
            all.push_back(key_for({name.check, url, name.cause}, results));
        }
        return all;
    }
};

/// "fixed", "unchecked", or "known" for a row that is dropped without a word.
std::string_view state_of_gone(const StoredFinding& old, const Model& model,
                               const Results& results) {
    const std::optional<Url> url = Url::parse(old.name.url);
    const std::optional<UrlId> id = url ? model.find(*url) : std::nullopt;
    // Other rules found it, so that it is gone proves nothing. It is kept until its URL is read.
    if (old.is_outdated) {
        return is_whole(model.audit_context()) || (id && model.visit(*id)) ? "known" : "unchecked";
    }
    if (!was_rechecked(old.name, model, results)) {
        return "unchecked";
    }
    // Nor does it if the page's scripts ran in only one of the audits.
    if (id && model.page(*id) && was_rendered(model, *id) != old.was_rendered) {
        return old.was_rendered ? "unchecked" : "known";
    }
    return "fixed";
}

/// A run that resumes an audit finds the rows of its earlier runs, and must not take them for
/// history.
void forget_what_is_past(sql::Database& database, const AuditRow& previous) {
    const bool is_resumed = database.value<bool>("SELECT max(id) > ? FROM audits", previous.number);
    database.run("DELETE FROM findings WHERE state = ?",
                 std::string_view(is_resumed ? "new" : "fixed"));
}

void save_checks(sql::Database& database, const Results& results, std::int64_t number) {
    StringMap<std::int64_t> first_audits;
    for (auto rows =
             database.query("SELECT name, first_audit FROM checks WHERE first_audit NOT NULL");
         rows.next();) {
        first_audits.emplace(rows.get<std::string>(0), rows.get<std::int64_t>(1));
    }
    database.run("DELETE FROM checks");
    for (CheckId id; id.value < results.checks.all().size(); ++id.value) {
        const Check& each = results.checks[id];
        const auto skipped = std::ranges::find(results.not_measured, id, &NotMeasured::check);
        const bool has_run = skipped == results.not_measured.end();
        std::optional<std::int64_t> first = has_run ? std::optional(number) : std::nullopt;
        if (const auto found = first_audits.find(each.id); found != first_audits.end()) {
            first = found->second;
        }
        database.run("INSERT INTO checks VALUES (?, ?, ?, ?, ?, ?, ?)", each.id, each.family,
                     each.title, each.fix, has_run ? std::nullopt : std::optional(skipped->reason),
                     first, is_shown(id, results));
    }
}

void save_finding(sql::Database& database, const ReportInput& audit, const Finding& finding,
                  bool is_new) {
    const Results& results = audit.results;
    const auto name_of_check = [&](const Finding& each) { return results.checks[each.check].id; };
    std::string other_urls;
    for (const UrlId url : results.urls_of(finding)) {
        if (url != finding.url) {
            other_urls.append(audit.model.href(url)).push_back('\n');
        }
    }
    database.run(
        "INSERT INTO findings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        std::string_view(is_new ? "new" : "known"), name_of_check(finding),
        name_of(finding.severity), audit.model.href(finding.url), results.texts[finding.detail],
        results.texts[finding.cause], sql::or_null(other_urls),
        was_rendered(audit.model, finding.url),
        sql::or_null(audit.segment_of ? audit.segment_of(finding.url) : ""),
        sql::or_null(finding.follows_from ? name_of_check(results.findings[*finding.follows_from])
                                          : ""));
}

}  // namespace

bool is_whole(const AuditContext& audit) {
    return !audit.capped && !audit.stopped && !audit.list_only;
}

void load_saved_pages(Workspace& workspace, Model& model) {
    // Raise it when pages get another main text than before, which must not pass for an edit.
    constexpr int main_text_version = 1;
    sql::Database& database = workspace.database();
    if (workspace.fact<int>("main_text_version") != main_text_version) {
        database.run("UPDATE page_memos SET main_text_hash = 0");
        workspace.set_fact("main_text_version", main_text_version);
    }
    for (const UrlId id : model.ids()) {
        if (!model.page(id)) {
            continue;
        }
        auto row = database.query(
            "SELECT body_hash, main_text_hash, lastmod FROM page_memos WHERE key = ?",
            key_of(model.href(id)));
        if (SavedPage saved_page; row.next()) {
            row.read(saved_page.body_hash, saved_page.main_text_hash, saved_page.lastmod);
            model.set_saved_page(model.url(id), std::move(saved_page));
        }
    }
}

void store_saved_pages(sql::Database& database, const Model& model) {
    for (const auto& [id, saved_page] : saved_pages_of(model)) {
        database.run("INSERT OR REPLACE INTO page_memos VALUES (?, ?, ?, ?)",
                     key_of(model.href(id)), saved_page.body_hash, saved_page.main_text_hash,
                     saved_page.lastmod);
    }
}

Comparison compare_findings(sql::Database& database, const Model& model, const Results& results,
                            const AuditRow& previous) {
    std::unordered_set<FindingKey> current;
    for (const Finding& finding : results.findings) {
        for (const UrlId url : results.urls_of(finding)) {
            current.insert(key_at(url, finding, model, results));
        }
    }
    forget_what_is_past(database, previous);
    Past past(database, previous, model, results);
    Comparison comparison{.previous_at = previous.ended_at,
                          .is_across_releases = past.is_of_another_release()};
    std::vector<std::pair<std::int64_t, std::string_view>> states;
    for (auto rows = database.query(
             "SELECT id, check_name, url, cause, severity, detail, other_urls, was_rendered, "
             "is_outdated FROM findings");
         rows.next();) {
        StoredFinding old;
        rows.read(old.id, old.name.check, old.name.url, old.name.cause, old.severity, old.detail,
                  old.other_urls, old.was_rendered, old.is_outdated);
        const std::vector<FindingKey> keys = old.keys(results);
        old.name.urls = static_cast<std::uint32_t>(keys.size());
        old.is_outdated ? past.add_outdated(old.name.check, old.name.url) : past.add(keys);
        if (std::ranges::any_of(keys, [&](FindingKey key) { return current.contains(key); })) {
            continue;
        }
        const std::string_view state =
            states.emplace_back(old.id, state_of_gone(old, model, results)).second;
        comparison.not_rechecked += state == "unchecked" ? 1U : 0U;
        if (state == "fixed") {
            comparison.fixed.push_back({std::string(old.name.check),
                                        parse_severity(old.severity).value_or(Severity::notice),
                                        std::string(old.name.url), std::string(old.detail)});
        }
    }
    database.run("UPDATE findings SET state = 'known' WHERE state IN ('unchecked', 'fixed')");
    for (const auto& [id, state] : states) {
        database.run("UPDATE findings SET state = ? WHERE id = ?", state, id);
    }
    for (const Finding& finding : results.findings) {
        comparison.is_new.push_back(past.lacks(finding));
    }
    return comparison;
}

void save_findings(sql::Database& database, const ReportInput& audit, std::int64_t number) {
    database.run("DELETE FROM findings WHERE NOT ? OR state IN ('new', 'known')",
                 audit.comparison.has_value());
    database.run("DELETE FROM issues");
    for (const Issue& issue : audit.issues.ranked()) {
        IssueRow row{.check = std::string(audit.results.checks[issue.check].id),
                     .severity = std::string(name_of(issue.severity)),
                     .priority = issue.priority,
                     .cases = issue.cases,
                     .urls = issue.urls};
        for (const std::uint32_t index : issue.causes | std::views::join) {
            const bool is_new = audit.comparison && audit.comparison->is_new[index];
            row.new_cases += is_new ? 1 : 0;
            save_finding(database, audit, audit.results.findings[index], is_new);
        }
        issues_table.add(database, row);
    }
    save_checks(database, audit.results, number);
}

bool has_findings(sql::Database& database) {
    return database.value<bool>("SELECT EXISTS (SELECT 1 FROM findings)");
}

}  // namespace amble::audit
