#include "results/search/search.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

#include "base/temp_folder.hpp"
#include "engine/store/workspace_files.hpp"
#include "results/search/index.hpp"

namespace amble::search {
namespace {

constexpr std::string_view index_name = "index.fts";

bool make_writable_folder(const Path& folder) {
    std::error_code seen_below;
    std::filesystem::create_directory(folder, seen_below);
    return access(folder.c_str(), W_OK | X_OK) == 0 && is_directory(folder, seen_below);
}

/// Empty if another search still has the lock after `patience`.
Descriptor lock_folder(const Path& folder, std::optional<Duration> patience) {
    Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock) {
        throw Failure(system_error("open " + folder.string(), errno));
    }
    constexpr Duration pause = 20ms;
    for (Duration waited{}; flock(lock.get(), LOCK_EX | LOCK_NB) != 0; waited += pause) {
        if (errno != EWOULDBLOCK) {
            throw Failure(system_error("lock " + folder.string(), errno));
        }
        if (patience && waited >= *patience) {
            return {};
        }
        std::this_thread::sleep_for(pause);
    }
    return lock;
}

void delete_files_in(const Path& folder) {
    for (const std::string_view suffix : {"-wal", "-shm", ""}) {
        const Path file = folder / fmt::format("{}{}", index_name, suffix);
        if (std::error_code error; !std::filesystem::remove(file, error) && error) {
            throw Failure(system_error("delete " + file.string(), error.value()));
        }
    }
}

Outcome update_and_find(const Path& workspace_folder, const Path& folder, const Query& query,
                        const Request& request, const std::function<void(const Hit&)>& visit) {
    // Taken first, so that no search indexes an older state of the workspace than the last did.
    Descriptor lock = lock_folder(folder, request.most_indexing);
    const auto workspace = Workspace::open_to_read(workspace_folder);
    Outcome outcome{.is_current = static_cast<bool>(lock)};
    if (!lock && !exists(folder / fmt::format("{}-wal", index_name))) {
        return outcome;
    }
    Index index(folder / index_name, *workspace);
    if (lock) {
        index.update(request, outcome);
        lock = {};
    }
    index.find(query, request, outcome, visit);
    return outcome;
}

}  // namespace

Outcome find(const Path& workspace, const Request& request,
             const std::function<void(const Hit&)>& visit) {
    const Query query = or_throw(parse_query(request.query));
    Workspace::open_to_read(workspace);  // Fails before anything is made in another folder.
    const Path folder = workspace / workspace_file::search_index;
    if (!make_writable_folder(folder)) {
        const TempFolder elsewhere;
        Outcome outcome = update_and_find(workspace, elsewhere.path(), query, request, visit);
        outcome.warnings.push_back(fmt::format(
            "{} cannot be written to, so each search indexes it anew", workspace.string()));
        return outcome;
    }
    bool has_begun = false;
    try {
        return update_and_find(workspace, folder, query, request, [&](const Hit& hit) {
            has_begun = true;
            visit(hit);
        });
    } catch (const Failure& failure) {
        // The index holds nothing of its own, so a damaged one is simply made again.
        if (has_begun || !failure.error().cause.contains(index_name) ||
            failure.error().cause.contains("No space left")) {
            throw;
        }
    }
    delete_index(workspace);
    return update_and_find(workspace, folder, query, request, visit);
}

void delete_index(const Path& workspace) {
    if (const Path folder = workspace / workspace_file::search_index; is_directory(folder)) {
        const Descriptor lock = lock_folder(folder, std::nullopt);
        delete_files_in(folder);
    }
}

Result<> check_index(const Path& workspace) {
    const Path folder = workspace / workspace_file::search_index;
    const Path file = folder / index_name;
    if (!exists(file)) {
        return {};
    }
    const Descriptor lock = lock_folder(folder, std::nullopt);
    try {
        sql::Database index(file, sql::Database::Access::read);
        if (index.value<std::string>("PRAGMA integrity_check(1)") == "ok") {
            // This holds the words against the text. It writes nothing, but must be allowed to.
            if (index.value<int>("PRAGMA user_version") != 0 && access(file.c_str(), W_OK) == 0) {
                index.run("INSERT INTO words (words) VALUES ('integrity-check')");
            }
            return {};
        }
    } catch (const sql::Damaged&) {  // NOLINT(bugprone-empty-catch): it is told below.
    }
    return cannot_do(fmt::format("the search index, {}/{}, is damaged",
                                 workspace_file::search_index, index_name));
}

void begin_hits(RowWriter& writer) {
    writer.begin({"url", "title", "snippet", "snippet_parts", "language", "fetched_at"});
}

void write_hit(RowWriter& writer, const Hit& hit) {
    const std::string snippet = fmt::format("{}", fmt::join(hit.snippet, ""));
    writer.write({hit.url, text_or_null(hit.title), snippet, hit.snippet,
                  text_or_null(hit.language), hit.fetched_at});
}

}  // namespace amble::search
