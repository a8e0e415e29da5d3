#pragma once

#include <gtest/gtest.h>

#include "support/amble.hpp"
#include "support/postgres/postgres.hpp"

namespace amble::test {

enum class StoreKind { sqlite, postgresql };

/// One job, kept in either store. With PostgreSQL each run is a new worker with a new workspace and
/// new user-wide state, so whatever it knows of earlier runs has come through the store.
class EitherStore : public testing::TestWithParam<StoreKind> {
protected:
    EitherStore();

    /// Throws unless it exits with `status`.
    Finished run(Arguments arguments, int status = 0);
    std::unique_ptr<Process> start(Arguments arguments);
    Rows rows(const std::string& table, Arguments flags = {}) const;
    /// The exit status of `amble verify`.
    int verify() const { return amble.call(with_store({"verify"})).status; }
    Json page_at(const std::string& url) const { return row_where(rows("pages"), "url", url); }

    Amble amble;

private:
    Arguments with_store(Arguments arguments) const;

    std::optional<Postgres> postgres_;
    int runs_ = 0;
};

inline auto both_stores() {
    return testing::Values(StoreKind::sqlite, StoreKind::postgresql);
}
inline std::string name_of_store(const testing::TestParamInfo<StoreKind>& store) {
    return store.param == StoreKind::sqlite ? "SQLite" : "PostgreSQL";
}

}  // namespace amble::test
