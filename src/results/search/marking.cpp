#include "results/search/marking.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <new>
#include <span>
#include <vector>

#include "results/search/snippet.hpp"

namespace amble::search {
namespace {

/// The numbers of a match's first and last word.
struct WordRange {
    int first;
    int last;
};

/// The row that FTS5 has found. Methods give SQLite's status.
struct FoundRow {
    const Fts5ExtensionApi* api;
    Fts5Context* context;

    /// In order. Matches that overlap become one.
    int read_matches(int column, std::vector<WordRange>& matches) const;
    int mark(int column, std::string& marked) const;
};

/// Copies a text as the tokenizer goes through it.
class Marker {
public:
    /// Reserves all that it will need, since nothing may be thrown through SQLite.
    Marker(std::string_view text, std::span<const WordRange> matches)
        : text_(text), matches_(matches) {
        marked_.reserve(text.size() + (2 * matches.size()));
    }

    static int on_word(void* marker, int /*flags*/, const char* /*folded*/, int /*folded_size*/,
                       int start, int end) {
        static_cast<Marker*>(marker)->pass_word(start, end);
        return SQLITE_OK;
    }

    std::string finish() {
        marked_ += text_.substr(copied_);
        return std::move(marked_);
    }

private:
    void pass_word(int start, int end) {
        if (!matches_.empty() && matches_.front().first == word_) {
            mark_at(static_cast<std::size_t>(start));
        }
        if (!matches_.empty() && matches_.front().last == word_) {
            mark_at(static_cast<std::size_t>(end));
            matches_ = matches_.subspan(1);
        }
        ++word_;
    }

    void mark_at(std::size_t offset) {
        marked_ += text_.substr(copied_, offset - copied_);
        marked_ += match_mark;
        copied_ = offset;
    }

    std::string_view text_;
    std::span<const WordRange> matches_;
    std::string marked_;
    std::size_t copied_ = 0;
    int word_ = 0;
};

int FoundRow::read_matches(int column, std::vector<WordRange>& matches) const {
    int count = 0;
    int status = api->xInstCount(context, &count);
    for (int number = 0; number < count && status == SQLITE_OK; ++number) {
        int phrase = 0;
        int its_column = 0;
        int first = 0;
        status = api->xInst(context, number, &phrase, &its_column, &first);
        if (status != SQLITE_OK || its_column != column) {
            continue;
        }
        const int last = first + api->xPhraseSize(context, phrase) - 1;
        if (!matches.empty() && first <= matches.back().last) {
            matches.back().last = std::max(matches.back().last, last);
        } else {
            matches.push_back({first, last});
        }
    }
    return status;
}

int FoundRow::mark(int column, std::string& marked) const {
    std::vector<WordRange> matches;
    if (const int status = read_matches(column, matches); status != SQLITE_OK) {
        return status;
    }
    const char* text = nullptr;
    int size = 0;
    if (const int status = api->xColumnText(context, column, &text, &size);
        status != SQLITE_OK || text == nullptr) {
        return status;
    }
    Marker marker({text, static_cast<std::size_t>(size)}, matches);
    const int status = api->xTokenize(context, text, size, &marker, Marker::on_word);
    marked = marker.finish();
    return status;
}

void give_marked(const Fts5ExtensionApi* api, Fts5Context* context, sqlite3_context* result,
                 int /*count*/, sqlite3_value** arguments) {
    try {
        std::string marked;
        const int status = FoundRow{api, context}.mark(sqlite3_value_int(*arguments), marked);
        if (status == SQLITE_OK) {
            sqlite3_result_text64(result, marked.data(), marked.size(), SQLITE_TRANSIENT,
                                  SQLITE_UTF8);
        } else {
            sqlite3_result_error_code(result, status);
        }
    } catch (const std::bad_alloc&) {
        sqlite3_result_error_nomem(result);
    }
}

/// Null if SQLite was built without it.
fts5_api* fts5_of(sqlite3* connection) {
    sqlite3_stmt* prepared = nullptr;
    sqlite3_prepare_v2(connection, "SELECT fts5(?)", -1, &prepared, nullptr);
    const Handle<sqlite3_stmt, sqlite3_finalize> statement(prepared);
    fts5_api* fts5 = nullptr;
    if (statement) {
        sqlite3_bind_pointer(prepared, 1, static_cast<void*>(&fts5), "fts5_api_ptr", nullptr);
        sqlite3_step(prepared);
    }
    return fts5;
}

}  // namespace

void add_marking(sql::Database& database) {
    fts5_api* fts5 = fts5_of(database.connection());
    if (fts5 == nullptr ||
        fts5->xCreateFunction(fts5, "marked", nullptr, give_marked, nullptr) != SQLITE_OK) {
        throw Failure(cannot_do("a search needs FTS5, which this SQLite lacks; install Debian's"));
    }
}

}  // namespace amble::search
