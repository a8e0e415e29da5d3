#include "engine/store/migrate.hpp"

#include <fmt/core.h>

namespace amble {
namespace {

/// "ambl"
constexpr std::int64_t application_id = 0x616d626c;

}  // namespace

std::size_t checked_version(sql::Database& database, std::span<const std::string_view> scripts) {
    const bool is_empty = database.value<int>("SELECT count(*) FROM sqlite_schema") == 0;
    if (!is_empty && database.value<std::int64_t>("PRAGMA application_id") != application_id) {
        throw Failure(bad_input(fmt::format("{} is not amble's", database.path().string()),
                                "choose another folder with --dir"));
    }
    const auto version = database.value<std::size_t>("PRAGMA user_version");
    if (version > scripts.size()) {
        throw Failure(cannot_do(fmt::format("{} has format {}, and this amble reads up to {}",
                                            database.path().string(), version, scripts.size()),
                                "use a newer amble"));
    }
    if (version > 0 && scripts[version - 1].empty()) {
        throw Failure(cannot_do(fmt::format("{} has format {}, which no release of amble wrote",
                                            database.path().string(), version),
                                "open it once with amble 0.1.0, which brings it up to date"));
    }
    return version;
}

void migrate(sql::Database& database, std::span<const std::string_view> scripts) {
    if (checked_version(database, scripts) == scripts.size()) {
        return;
    }
    database.run("BEGIN IMMEDIATE");
    // Asked again, since another process may have done it while we waited for the lock.
    for (const std::string_view script : scripts.subspan(checked_version(database, scripts))) {
        database.run_script(std::string(script));
    }
    database.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                                    application_id, scripts.size()));
}

}  // namespace amble
