#include "store/workspace.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "store/migrate.hpp"

namespace amble {
namespace {

constexpr std::string_view database_name = "amble.sqlite";

/// The lock is on the folder itself, and the kernel drops it however the process ends.
Descriptor make_and_lock(const Path& folder) {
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

}  // namespace

Workspace::Workspace(const Path& folder, Descriptor lock, sql::Database::Access access)
    : folder_(folder),
      lock_(std::move(lock)),
      database_(folder / database_name, access),
      archives_(folder, database_) {}

std::unique_ptr<Workspace> Workspace::open_for_job(const Path& folder, std::string_view job) {
    std::unique_ptr<Workspace> workspace(
        new Workspace(folder, make_and_lock(folder), sql::Database::Access::create));
    sql::Database& database = workspace->database_;
    // Before the journal mode is written into a file that may not be ours.
    checked_version(database);
    database.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -16000");
    migrate(database);
    database.run("BEGIN IMMEDIATE");
    if (const std::string owner = workspace->job(); owner.empty()) {
        workspace->set_fact("job", job);
    } else if (owner != job) {
        throw Failure(bad_input(fmt::format("{} belongs to `amble {}`", folder.string(), owner),
                                "choose another folder with --dir"));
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
    std::unique_ptr<Workspace> workspace(new Workspace(folder, {}, sql::Database::Access::read));
    migrate(workspace->database_);
    workspace->database_.run("BEGIN");
    return workspace;
}

bool Workspace::exists_at(const Path& folder) {
    std::error_code unreadable;
    return std::filesystem::file_size(folder / database_name, unreadable) > 0 && !unreadable;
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

void Workspace::begin_new_archive(Time now) {
    archives_.name_new_file(now);
    commit();
    archives_.open_new_file(now);
}

void Workspace::commit() {
    archives_.prepare_commit();
    database_.run("COMMIT");
    database_.run("BEGIN IMMEDIATE");
}

}  // namespace amble
