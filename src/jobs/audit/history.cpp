#include "jobs/audit/history.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/store/page_rows.hpp"

namespace amble::audit {
namespace {

constexpr std::string_view audited_at = "audited_at";

using FindingKey = Id<struct FindingKeyTag, std::uint64_t>;

FindingKey key_for(const Finding& finding, const Model& model, const Results& results) {
    return {hash64(fmt::format("{} {} {}", check(finding.check).id, model.href(finding.url),
                               results.texts[finding.cause]))};
}

bool is_whole(const AuditContext& audit) {
    return !audit.capped && !audit.stopped && !audit.list_only;
}

/// Tells whether an audit would have found an earlier finding, had it still been there.
class Recheck {
public:
    Recheck(const Model& model, const Results& results, const Settings& checks)
        : model_(model),
          results_(results),
          checks_(checks),
          is_whole_(is_whole(model.audit_context())) {}

    bool covers(std::string_view check_name, std::string_view url, std::string_view cause) const {
        const std::optional<CheckId> id = find_check(check_name);
        if (!id || !is_measured(*id, url) || (!is_whole_ && check_name.ends_with("-duplicate"))) {
            return false;
        }
        const std::optional<Url> at = Url::parse(url);
        const std::optional<Url> target = Url::parse(cause);
        return at && was_judged(*at, check_name) && !(target && was_left_unasked(*target));
    }

private:
    bool is_measured(CheckId id, std::string_view url) const {
        return std::ranges::count(results_.not_measured, id, &NotMeasured::check) == 0 &&
               checks_.effective(checks_.matching(url)).checks[id.value].enabled;
    }

    bool was_judged(const Url& url, std::string_view check_name) const {
        const std::optional<UrlId> id = model_.find(url);
        const AuditContext& audit = model_.audit_context();
        if (!id) {
            // Nothing refers to it any more, which only a look at the whole site can tell.
            return is_whole_ && (audit.scope.has_page_host(url.host()) ||
                                 audit.scope.has_asset_host(url.host()));
        }
        const Visit* visit = model_.visit(*id);
        if (!visit) {
            return !audit.stopped && !was_left_unasked(url);
        }
        const Answer& answer = visit->answer;
        const bool lacks_rendering =
            check_name.starts_with("render-") && answer.page && !answer.page->rendered;
        return answer.status > 0 && answer.status < 500 && answer.bot_check.empty() &&
               !lacks_rendering;
    }

    /// One of the site's URLs that is still referred to, and was not requested.
    bool was_left_unasked(const Url& url) const {
        const std::optional<UrlId> id = model_.find(url);
        if (!id || !results_.metrics(*id).internal) {
            return false;
        }
        const UrlState fate = model_[*id].fate;
        const bool is_robots_or_sitemap =
            url.target() == "/robots.txt" ||
            std::ranges::count(model_.sitemaps(), url, &SitemapFile::url) > 0;
        return (fate == UrlState::met || fate == UrlState::skipped) && !is_robots_or_sitemap;
    }

    const Model& model_;
    const Results& results_;
    const Settings& checks_;
    bool is_whole_;
};

/// Sorts the earlier findings that are gone into fixed and unchecked. Returns the keys of all.
std::vector<FindingKey> review_earlier(sql::Database& database, std::vector<FindingKey> current,
                                       const Recheck& recheck, Comparison& comparison) {
    std::ranges::sort(current);
    database.run("DELETE FROM findings WHERE state = 'fixed'");
    std::vector<FindingKey> earlier;
    std::vector<std::pair<std::int64_t, std::string_view>> gone;
    auto rows =
        database.query("SELECT id, key, check_name, severity, url, detail, cause FROM findings");
    while (rows.next()) {
        earlier.push_back(rows.get<FindingKey>(1));
        if (std::ranges::binary_search(current, earlier.back())) {
            continue;
        }
        FixedFinding old{rows.get<std::string>(2),
                         parse_severity(rows.get<std::string>(3)).value_or(Severity::notice),
                         rows.get<std::string>(4), rows.get<std::string>(5)};
        const bool is_fixed = recheck.covers(old.check, old.url, rows.get<std::string_view>(6));
        gone.emplace_back(rows.get<std::int64_t>(0), is_fixed ? "fixed" : "unchecked");
        if (is_fixed) {
            comparison.fixed.push_back(std::move(old));
        } else {
            ++comparison.not_rechecked;
        }
    }
    database.run("UPDATE findings SET state = 'known' WHERE state = 'unchecked'");
    for (const auto& [id, state] : gone) {
        database.run("UPDATE findings SET state = ? WHERE id = ?", state, id);
    }
    database.run("DELETE FROM findings WHERE state IN ('new', 'known')");
    std::ranges::sort(earlier);
    return earlier;
}

void save_checks(sql::Database& database, const Results& results) {
    database.run("DELETE FROM checks");
    for (const Check& each : all_checks()) {
        database.run("INSERT INTO checks VALUES (?, ?, ?, ?, NULL)", each.id, each.family,
                     each.title, each.fix);
    }
    for (const NotMeasured& skipped : results.not_measured) {
        database.run("UPDATE checks SET not_measured = ? WHERE name = ?", skipped.reason,
                     check(skipped.check).id);
    }
}

}  // namespace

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

std::optional<Comparison> save_findings(Workspace& workspace, const Model& model,
                                        const Results& results, const Settings& checks) {
    sql::Database& database = workspace.database();
    std::vector<FindingKey> keys;
    keys.reserve(results.findings.size());
    for (const Finding& finding : results.findings) {
        keys.push_back(key_for(finding, model, results));
    }
    const auto previous_at = workspace.fact<std::optional<Time>>(audited_at);
    if (!previous_at) {
        database.run("DELETE FROM findings");
    }
    Comparison comparison{.previous_at = previous_at.value_or(Time())};
    const std::vector<FindingKey> earlier =
        review_earlier(database, keys, Recheck(model, results, checks), comparison);
    for (const FindingKey key : keys) {
        comparison.is_new.push_back(previous_at && !std::ranges::binary_search(earlier, key));
    }
    for (const Severity severity : {Severity::error, Severity::warning, Severity::notice}) {
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (const Finding& finding = results.findings[i]; finding.severity == severity) {
                database.run("INSERT INTO findings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", keys[i],
                             std::string_view(comparison.is_new[i] ? "new" : "known"),
                             check(finding.check).id, name_of(severity), model.href(finding.url),
                             results.texts[finding.detail], results.texts[finding.cause]);
            }
        }
    }
    save_checks(database, results);
    workspace.set_fact("audit_has_ended", true);
    workspace.set_fact("audit_is_whole", is_whole(model.audit_context()));
    // An audit that read no page is nothing to compare the next with.
    if (std::ranges::any_of(results.pages, [&](UrlId id) { return model.page(id) != nullptr; })) {
        workspace.set_fact(audited_at, model.audit_context().now);
    }
    return previous_at ? std::optional(std::move(comparison)) : std::nullopt;
}

bool has_findings(sql::Database& database) {
    return database.value<bool>("SELECT EXISTS (SELECT 1 FROM findings)");
}

}  // namespace amble::audit
