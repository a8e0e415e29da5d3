#pragma once

#include "engine/store/workspace.hpp"

namespace amble::cluster {

/// Select a table's rows that are in the `ChangeLog`. The second leaves out those whose key is
/// longer than its parameter.
constexpr sql::Literal listed_by_id =
    "SELECT {columns} FROM {table} WHERE id IN (SELECT row FROM changed WHERE name = '{table}')";
constexpr sql::Literal listed_by_key =
    "SELECT {columns} FROM {table} WHERE {key} IN (SELECT row FROM changed "
    "WHERE name = '{table}' AND length(CAST(row AS BLOB)) <= $1)";

/// Keeps a list of the rows that are written in a workspace, so that no job need say what it wrote.
/// The list is the temporary table `changed (name, row, site)`, where `name` is the row's table.
class ChangeLog {
public:
    /// Follows the tables that all jobs have, and the plain ones that the workspace's job exports.
    explicit ChangeLog(Workspace& workspace);

    /// `row` and `site` name its columns. All three must come from the program.
    void follow(std::string_view table, std::string_view row, std::string_view site = {});
    /// A plain table has the same columns in a cluster, and its first is the primary key. Any
    /// worker may write any row, and the last to send it wins. A row that is deleted stays in the
    /// cluster.
    void follow_plain(const sql::AnyTable& table);
    const std::vector<const sql::AnyTable*>& plain_tables() const { return plain_tables_; }

    /// Calls `send` for each part of a followed table, with its rows listed as if they were new.
    /// Without `at_once`, all are one part, and the table needs no rowid.
    void list_all(std::string_view table, std::optional<std::int64_t> at_once,
                  const std::function<void(std::uint64_t rows)>& send);
    void clear();
    bool is_paused() const { return pauses_ > 0; }

    /// While it lives, writes are not listed: those rows came from the cluster.
    class Pause {
    public:
        explicit Pause(ChangeLog& changes);
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
        ~Pause();

    private:
        ChangeLog& changes_;
    };

private:
    sql::Database& database_;
    /// By table, the statement that lists its rows.
    std::map<std::string, std::string, std::less<>> listings_;
    std::vector<const sql::AnyTable*> plain_tables_;
    int pauses_ = 0;
};

}  // namespace amble::cluster
