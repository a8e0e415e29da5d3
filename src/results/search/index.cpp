#include "results/search/index.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "engine/store/good_copies.hpp"
#include "engine/store/site_keys.hpp"
#include "results/export/language.hpp"
#include "results/export/ordered_work.hpp"
#include "results/export/page_text.hpp"
#include "results/search/marking.hpp"
#include "results/search/snippet.hpp"
#include "results/search/words.hpp"

// The rows that match ?1, on the site ?2 and in the language ?3. A macro, since SQL is a literal.
#define MATCHING_ROWS                                                             \
    "FROM words CROSS JOIN documents ON page = words.rowid WHERE words MATCH ?1 " \
    "AND (?2 = '' OR substr('.' || host, -1 - length(?2)) = '.' || ?2) "          \
    "AND ?3 IN ('', language) "

namespace amble::search {
namespace {

/// An index of any other format is made anew.
constexpr int index_format = 2;

// Marks count as letters, or words in Hindi and the like would fall apart. `text` is the main text.
// The template weighs so little that a match there ranks below one in even a very long text.
constexpr std::string_view index_schema = R"(
    BEGIN;
    CREATE TABLE state (workspace_stamp INTEGER NOT NULL);
    INSERT INTO state VALUES (0);
    CREATE TABLE documents (
        page INTEGER PRIMARY KEY,
        stamp INTEGER NOT NULL,
        host TEXT NOT NULL,
        language TEXT NOT NULL,
        problem TEXT
    );
    CREATE INDEX without_text ON documents (problem) WHERE problem NOT NULL;
    CREATE VIRTUAL TABLE words USING fts5(
        title, text, template,
        tokenize = "unicode61 remove_diacritics 2 categories 'L* N* Co M*'");
    INSERT INTO words (words, rank) VALUES ('rank', 'bm25(8, 1, 0.001)');
    PRAGMA user_version = {};
    COMMIT)";

constexpr Duration commit_interval = 2s;

/// Differs whenever any page may.
std::uint64_t stamp_of(Workspace& workspace) {
    return hash64(workspace.database().value<std::string>(
        "SELECT printf('%d %d %d %d', (SELECT max(id) FROM requests), "
        "(SELECT count(*) FROM pages), (SELECT max(started_at) FROM runs), "
        "(SELECT sum(size) FROM archives))"));
}

/// Differs whenever the page's text may. An audit renders a page anew even after a 304.
std::uint64_t stamp_of(const PageRow& page, bool is_of_an_audit) {
    return hash64(fmt::format("{} {} {} {}", page.url, page.place->archive.value,
                              page.place->offset.count,
                              is_of_an_audit ? sql::to_integer(page.fetched_at) : 0));
}

}  // namespace

/// A page's words as the index takes them.
struct Index::Entry {
    bool has_words = false;
    std::string title;
    std::string text;
    std::string template_text;
    std::string language;
    /// Names the document, and says why it has no text.
    std::string problem;
};

Result<Index::Entry> Index::read_entry(const StoredPage& page) {
    using Cause = document::Problem::Cause;
    const auto read = page.read({.main_text = true, .template_text = true});
    if (!read) {
        return std::unexpected(read.error());
    }
    if (!*read) {
        return Entry{};
    }
    const Content& content = **read;
    if (content.problem) {
        // Once the reader is installed the next search must try again.
        if (content.problem->cause == Cause::no_reader) {
            return cannot_do(content.problem->message);
        }
        return Entry{.problem = fmt::format("{}: {}", page.row().url, content.problem->message)};
    }
    return Entry{
        .has_words = true,
        .title = for_tokenizer(page.row().title.empty() ? content.title : page.row().title),
        .text = for_tokenizer(content.main_text),
        .template_text = for_tokenizer(content.template_text),
        .language = language_of(content.main_text, content.declared_language)};
}

Index::Index(const Path& file, Workspace& workspace)
    : database_(file, sql::Database::Access::create), workspace_(workspace) {
    const int format = database_.value<int>("PRAGMA user_version");
    if (format == 0) {
        database_.run_script("PRAGMA journal_mode = WAL");
        database_.run_script(fmt::format(index_schema, index_format));
    } else if (format != index_format) {
        throw Failure(cannot_do(fmt::format("{} has another format", database_.path().string())));
    }
    database_.run_script("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000");
    add_marking(database_);
}

std::vector<PageId> Index::reconcile() {
    std::vector<PageId> lacking;
    std::vector<PageId> stale;
    {
        // Both are in order of page.
        auto known = database_.query("SELECT page, stamp FROM documents ORDER BY page");
        bool has_more = known.next();
        each_best_copy(workspace_.database(), [&](const PageRow& page) {
            bool is_current = false;
            for (; has_more && known.get<PageId>(0) <= page.id; has_more = known.next()) {
                is_current = known.get<PageId>(0) == page.id && may_have_text(page) &&
                             known.get<std::uint64_t>(1) == stamp_of(page, is_of_an_audit_);
                if (!is_current) {
                    stale.push_back(known.get<PageId>(0));
                }
            }
            if (!is_current && may_have_text(page)) {
                lacking.push_back(page.id);
            }
        });
        for (; has_more; has_more = known.next()) {
            stale.push_back(known.get<PageId>(0));
        }
    }
    for (const PageId page : stale) {
        database_.run("DELETE FROM documents WHERE page = ?", page);
        database_.run("DELETE FROM words WHERE rowid = ?", page);
    }
    return lacking;
}

void Index::add(const PageRow& page, const Entry& entry) {
    database_.run("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", page.id,
                  stamp_of(page, is_of_an_audit_), host_in(page.url), entry.language,
                  sql::or_null(entry.problem));
    if (entry.has_words) {
        database_.run("INSERT INTO words (rowid, title, text, template) VALUES (?, ?, ?, ?)",
                      page.id, entry.title, entry.text, entry.template_text);
    }
}

void Index::update(const Request& request, Outcome& outcome) {
    const std::uint64_t stamp = stamp_of(workspace_);
    if (database_.value<std::uint64_t>("SELECT workspace_stamp FROM state") == stamp) {
        return;
    }
    const Clock clock;
    const Time deadline =
        request.most_indexing ? clock.now() + *request.most_indexing : Time::max();
    database_.run_script("BEGIN; UPDATE state SET workspace_stamp = 0");
    const std::vector<PageId> lacking = reconcile();

    Time commit_at = clock.now() + commit_interval;
    std::uint64_t unread = 0;
    std::string why_unread;
    std::size_t done = 0;
    const auto deliver = [&](const PageRow& page, const Result<Entry>& entry) {
        if (entry) {
            add(page, *entry);
        } else if (unread++ == 0) {
            why_unread = entry.error().cause;
        }
        if (++done; clock.now() >= commit_at) {
            database_.run_script("COMMIT; BEGIN");
            commit_at = clock.now() + commit_interval;
            request.progress ? request.progress(done, lacking.size()) : void();
        }
    };
    OrderedWork work;
    for (std::size_t begun = 0; begun < lacking.size() && outcome.is_current;) {
        sql::Database& pages = workspace_.database();
        StoredPage page(workspace_, best_copy(pages, find_page(pages, lacking[begun++]).value()));
        const Bytes size = page.size();
        work.add(
            [&deliver, page = std::move(page)]() -> OrderedWork::Delivery {
                return
                    [&deliver, row = page.row(), entry = read_entry(page)] { deliver(row, entry); };
            },
            size);
        outcome.is_current = begun == lacking.size() || clock.now() < deadline;
    }
    work.finish();
    if (unread > 0) {
        outcome.warnings.push_back(
            fmt::format("{} could not be searched: {}", counted(unread, "page"), why_unread));
    } else if (outcome.is_current) {
        database_.run("UPDATE state SET workspace_stamp = ?", stamp);
    }
    database_.run_script("COMMIT");
}

void Index::find(const Query& query, const Request& request, Outcome& outcome,
                 const std::function<void(const Hit&)>& visit) {
    database_.run_script("BEGIN");
    outcome.indexed = database_.value<std::uint64_t>("SELECT count(*) FROM words_docsize");
    if (const auto count =
            database_.value<std::uint64_t>("SELECT count(*) FROM documents WHERE problem NOT NULL");
        count > 0) {
        outcome.warnings.push_back(
            fmt::format("{} could not be searched, such as {}", counted(count, "document"),
                        database_.value<std::string>(
                            "SELECT problem FROM documents WHERE problem NOT NULL LIMIT 1")));
    }
    if (query.expression.empty()) {
        return;
    }
    outcome.matches = database_.value<std::uint64_t>("SELECT count(*) " MATCHING_ROWS,
                                                     query.expression, query.site, query.language);
    auto rows = database_.query(
        "SELECT page, stamp, language, title, marked(words, 1), "
        "marked(words, 2) " MATCHING_ROWS "ORDER BY rank LIMIT ?4 OFFSET ?5",
        query.expression, query.site, query.language,
        std::min(request.limit.value_or(outcome.matches), outcome.matches),
        std::min(request.offset, outcome.matches));
    while (rows.next()) {
        // Another search may have indexed a later state of the workspace than this one sees.
        const auto latest = find_page(workspace_.database(), rows.get<PageId>(0));
        const auto page =
            latest ? std::optional(best_copy(workspace_.database(), *latest)) : std::nullopt;
        if (page && page->place && rows.get<std::uint64_t>(1) == stamp_of(*page, is_of_an_audit_)) {
            const auto text = rows.get<std::string_view>(4);
            const auto around = rows.get<std::string_view>(5);
            const bool is_in_template = !text.contains(match_mark) && around.contains(match_mark);
            visit({page->url,
                   page->title.empty() ? for_reading(rows.get<std::string_view>(3))
                                       : printable(page->title),
                   rows.get<std::string>(2), page->fetched_at,
                   snippet_of(for_reading(is_in_template ? around : text))});
        }
    }
}

}  // namespace amble::search
