#include "results/export/unique_rows.hpp"

namespace amble {

// The long texts are in a table of their own, so that choosing does not read through them.
UniqueRows::UniqueRows()
    : scratch_(
          "CREATE TABLE keys (id INTEGER PRIMARY KEY, url, canonical, digest);"
          "CREATE TABLE rest (id INTEGER PRIMARY KEY, fetched_at, title, language, "
          "declared_language, truncated, wishes, author, published, description, content_type, "
          "error, text, markdown)") {}

void UniqueRows::add(const TextRow& row) {
    const metadata::Metadata& about = row.metadata;
    scratch_->run("INSERT INTO keys VALUES (NULL, ?, ?, ?)", row.url, sql::or_null(about.canonical),
                  sql::or_null(row.digest));
    scratch_->run("INSERT INTO rest VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  scratch_->last_row_id(), row.fetched_at, row.title, row.language,
                  row.declared_language, row.truncated, row.preferences, about.author,
                  about.published, about.description, row.content_type, row.error, row.text,
                  row.markdown);
}

void UniqueRows::each_chosen(const std::function<void(const TextRow&)>& visit) {
    scratch_->run_script(R"(
        CREATE TABLE votes (digest, url, count, PRIMARY KEY (digest, url)) WITHOUT ROWID;
        INSERT INTO votes SELECT digest, canonical, count(*) FROM keys
            WHERE digest NOT NULL AND canonical NOT NULL GROUP BY digest, canonical;
        CREATE TABLE chosen (id INTEGER PRIMARY KEY);
        INSERT INTO chosen SELECT id FROM (
            SELECT id, digest, row_number() OVER (
                PARTITION BY digest
                ORDER BY count DESC, coalesce(canonical, url) != url, length(url), id) AS place
            FROM keys LEFT JOIN votes USING (digest, url))
        WHERE place = 1 OR digest IS NULL)");
    auto rows = scratch_->query(
        "SELECT url, canonical, digest, fetched_at, title, language, declared_language, truncated, "
        "wishes, author, published, description, content_type, error, text, markdown "
        "FROM chosen CROSS JOIN keys USING (id) CROSS JOIN rest USING (id) ORDER BY chosen.id");
    for (TextRow row; rows.next();) {
        metadata::Metadata& about = row.metadata;
        rows.read(row.url, about.canonical, row.digest, row.fetched_at, row.title, row.language,
                  row.declared_language, row.truncated, row.preferences, about.author,
                  about.published, about.description, row.content_type, row.error, row.text,
                  row.markdown);
        visit(row);
    }
}

}  // namespace amble
