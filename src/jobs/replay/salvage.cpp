#include "jobs/replay/salvage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "engine/store/migrate.hpp"

namespace amble {
namespace {

bool is_whole(sql::Database& database, const std::string& table) {
    try {
        return database.value<std::string>("SELECT * FROM pragma_integrity_check(?)", table) ==
               "ok";
    } catch (const sql::Damaged&) {
        return false;
    }
}

}  // namespace

Salvage::Salvage(Path database) : path_(std::move(database)) {
    if (std::error_code missing; file_size(path_, missing) == 0 || missing) {
        return;
    }
    std::vector<std::string> tables;
    try {
        old_.emplace(path_, sql::Database::Access::read);
        // Tables are copied whole, so their columns must be today's.
        if (old_->value<std::size_t>("PRAGMA user_version") != migrations().size()) {
            return;
        }
        for (auto rows = old_->query("SELECT name FROM sqlite_schema WHERE type = 'table'");
             rows.next();) {
            tables.push_back(rows.get<std::string>(0));
        }
    } catch (const sql::Damaged&) {
        return;
    }
    for (const std::string& table : tables) {
        if (is_whole(*old_, table)) {
            whole_.insert(table);
        }
    }
}

void Salvage::compare_with_archives(std::int64_t commits, std::function<bool()> agrees) {
    commits_ = commits;
    agrees_ = std::move(agrees);
}

bool Salvage::copy(sql::Database& draft, std::span<const std::string_view> tables,
                   const std::function<bool()>& is_right) {
    if (!std::ranges::all_of(tables, [&](std::string_view one) { return whole_.contains(one); })) {
        return false;
    }
    std::string script = "BEGIN;";
    for (const std::string_view table : tables) {
        script +=
            fmt::format("DELETE FROM main.{0}; INSERT INTO main.{0} SELECT * FROM old.{0};", table);
    }
    draft.run("COMMIT");
    draft.run("ATTACH ? AS old", std::filesystem::absolute(path_).string());
    bool is_restored = false;
    try {
        draft.run_script(script);
        is_restored = !is_right || is_right();
    } catch (const sql::Damaged&) {
        // The error may have ended the transaction; a savepoint makes sure that there is one.
        draft.run_script("SAVEPOINT failed");
    }
    draft.run_script(is_restored ? "COMMIT" : "ROLLBACK");
    draft.run_script("DETACH old; BEGIN IMMEDIATE");
    return is_restored;
}

}  // namespace amble
