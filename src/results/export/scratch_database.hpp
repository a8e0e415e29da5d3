#pragma once

#include <string>

#include "base/temp_folder.hpp"
#include "engine/store/sqlite.hpp"

namespace amble {

/// A database in `$TMPDIR` that lasts as long as this object, for what may not fit in memory.
class ScratchDatabase {
public:
    explicit ScratchDatabase(const std::string& schema)
        : database_(folder_.path() / "scratch.sqlite", sql::Database::Access::create) {
        database_.run_script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN; " +
                             schema);
    }

    sql::Database* operator->() { return &database_; }

private:
    TempFolder folder_;
    sql::Database database_;
};

}  // namespace amble
