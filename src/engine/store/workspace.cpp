#include "engine/store/workspace.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>

#include "base/decompress.hpp"
#include "engine/store/migrate.hpp"

namespace amble {
namespace {

bool has_database(const Path& folder) {
    std::error_code unreadable;
    return std::filesystem::file_size(folder / Workspace::database_name, unreadable) > 0 &&
           !unreadable;
}

bool has_archives(const Path& folder) {
    return std::ranges::any_of(find_archives(folder), [&](const Path& name) {
        const auto file = File::open(folder / name, O_RDONLY);
        return file && is_gzip(file->read_at({}, Bytes{2}));
    });
}

/// A job would otherwise begin afresh, and ask every site for everything again.
void refuse_if_lost(const Path& folder, bool is_blank) {
    if (is_blank && has_archives(folder)) {
        throw sql::Damaged(cannot_do(
            fmt::format("{} has archives, but has lost its database", folder.string()),
            "`amble fsck --repair` rebuilds it from them; to start afresh, choose another --dir"));
    }
}

}  // namespace

// The lock is on the folder itself, and the kernel drops it however the process ends.
Descriptor Workspace::lock(const Path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock) {
        const int number = error ? error.value() : errno;
        Error failure = system_error("make the workspace " + folder.string(), number);
        if (number == ENOTDIR || number == EEXIST) {
            failure = bad_input(failure.cause, "name a folder with --dir").error();
        }
        throw Failure(failure);
    }
    if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
        throw Failure(
            cannot_do(fmt::format("{} is busy: another amble is running its job", folder.string()),
                      "wait for that one, or choose another folder with --dir"));
    }
    return lock;
}

Workspace::Workspace(const Path& folder, Descriptor lock, sql::Database::Access access,
                     std::string_view name)
    : folder_(folder),
      lock_(std::move(lock)),
      database_(folder / name, access),
      archives_(folder, database_) {}

std::unique_ptr<Workspace> Workspace::open_for_job(const Path& folder, std::string_view job) {
    Descriptor held = lock(folder);
    refuse_if_lost(folder, !has_database(folder));
    std::unique_ptr<Workspace> workspace(
        new Workspace(folder, std::move(held), sql::Database::Access::create));
    sql::Database& database = workspace->database_;
    // Before the journal mode is written into a file that may not be ours.
    refuse_if_lost(folder, checked_version(database) == 0);
    database.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -16000; "
        "PRAGMA journal_size_limit = 33554432");
    migrate(database);
    database.run("BEGIN IMMEDIATE");
    if (const std::string owner = workspace->job(); owner.empty()) {
        workspace->set_fact("job", job);
    } else if (owner != job) {
        throw Failure(bad_input(fmt::format("{} belongs to `amble {}`", folder.string(), owner),
                                "choose another folder with --dir"));
    }
    workspace->commits_ = workspace->fact<std::int64_t>("commits");
    if (const auto ahead = workspace->archives_.ahead_of_database(workspace->commits_)) {
        throw Failure(
            cannot_do(fmt::format("the database is older than {}", ahead->string()),
                      "`amble fsck --repair` rebuilds it from the archives, which are unharmed"));
    }
    workspace->warnings_ = workspace->archives_.repair();
    workspace->is_writing_ = true;
    return workspace;
}

std::unique_ptr<Workspace> Workspace::open_to_read(const Path& folder) {
    if (!exists_at(folder)) {
        throw Failure(bad_input(fmt::format("{} is not a workspace", folder.string()),
                                "name the folder that a job wrote with --dir"));
    }
    refuse_if_lost(folder, !has_database(folder));
    std::unique_ptr<Workspace> workspace(new Workspace(folder, {}, sql::Database::Access::read));
    refuse_if_lost(folder, checked_version(workspace->database_) == 0);
    migrate(workspace->database_);
    workspace->database_.run("BEGIN");
    return workspace;
}

std::unique_ptr<Workspace> Workspace::open_to_mend(const Path& folder, std::string_view name) {
    std::unique_ptr<Workspace> workspace(
        new Workspace(folder, {}, sql::Database::Access::create, name));
    migrate(workspace->database_);
    workspace->database_.run("BEGIN IMMEDIATE");
    workspace->commits_ = workspace->fact<std::int64_t>("commits");
    return workspace;
}

bool Workspace::exists_at(const Path& folder) {
    return has_database(folder) || has_archives(folder);
}

Workspace::~Workspace() {
    if (!is_writing_) {
        return;
    }
    // After a failed write, this leaves every archive whole for other tools to read.
    try {
        archives_.close();
        // Some errors have ended the transaction already; a savepoint makes sure that there is one.
        database_.run_script("SAVEPOINT closing; ROLLBACK");
        archives_.repair();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run repairs too.
    }
}

Bytes Workspace::size() {
    const Bytes of_database = database_.value<Bytes>("PRAGMA page_size") *
                              database_.value<std::uint64_t>("PRAGMA page_count");
    return of_database + archives_.total_size();
}

bool Workspace::is_held_by_reader(Bytes most) {
    if (sql::journal_size(database_.path()) <= most) {
        return false;
    }
    database_.run("COMMIT");
    const Bytes held = database_.checkpoint();
    database_.run("BEGIN IMMEDIATE");
    // A reader that is at work needs longer for a larger database.
    std::error_code ignored;
    return held > std::max(most, Bytes{std::filesystem::file_size(database_.path(), ignored)});
}

void Workspace::begin_new_archive(Time now) {
    archives_.name_new_file(now);
    commit();
    archives_.open_new_file(now);
}

void Workspace::commit() {
    archives_.prepare_commit();
    set_fact("commits", ++commits_);
    database_.run("COMMIT");
    database_.run("BEGIN IMMEDIATE");
}

}  // namespace amble
