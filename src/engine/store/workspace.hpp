#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/store/archives.hpp"
#include "engine/store/sqlite.hpp"

namespace amble {

/// The folder of one job: a database and its archives. Methods throw `Failure`.
class Workspace {
public:
    /// Makes the workspace if need be, takes its lock, and repairs what a crash left. From then
    /// on a transaction is always open, and whatever is not committed is undone at the end.
    static std::unique_ptr<Workspace> open_for_job(const Path& folder, std::string_view job);
    /// One steady view of the workspace, even while its job runs.
    static std::unique_ptr<Workspace> open_to_read(const Path& folder);
    /// Also true of one that has lost its database, which then fails to open.
    static bool exists_at(const Path& folder);

    /// Keeps jobs out of the folder for as long as it is held.
    static Descriptor lock(const Path& folder);
    /// For the holder of that lock: the database `name` in the folder, made if need be, with a
    /// transaction open. No archive is ever cut through it.
    static std::unique_ptr<Workspace> open_to_mend(const Path& folder, std::string_view name);

    static constexpr std::string_view database_name = "amble.sqlite";

    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace();

    const Path& folder() const { return folder_; }
    /// The name of its job, such as "crawl".
    std::string job() { return fact<std::string>("job"); }
    sql::Database& database() { return database_; }
    Archives& archives() { return archives_; }
    /// What was found amiss on opening.
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// T{} if it was never set.
    template <class T>
    T fact(std::string_view name) {
        return database_.value<T>("SELECT value FROM facts WHERE name = ?", name);
    }
    template <class T>
    void set_fact(std::string_view name, const T& value) {
        database_.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value);
    }

    /// Of the database and the archives, as committed.
    Bytes size();

    /// Whether a reader's view keeps more than `most` in the journal, and more than the database
    /// has. Call it only when all is committed.
    bool is_held_by_reader(Bytes most);
    /// This commits, so call it only between whole steps.
    void begin_new_archive(Time now);
    /// Makes the archives durable, and then the rows that point into them.
    void commit();
    /// How many there have been. Records note it, which shows up a database that is behind them.
    std::int64_t commits() const { return commits_; }
    void set_commits(std::int64_t commits) { commits_ = commits; }

private:
    Workspace(const Path& folder, Descriptor lock, sql::Database::Access access,
              std::string_view name = database_name);

    Path folder_;
    Descriptor lock_;
    sql::Database database_;
    Archives archives_;
    std::vector<std::string> warnings_;
    std::int64_t commits_ = 0;
    bool is_writing_ = false;
};

}  // namespace amble
