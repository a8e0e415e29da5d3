#include "cluster/schema/schema.hpp"

#include <fmt/format.h>

namespace amble::cluster {
namespace {

void require_utf8(pg::Connection& connection) {
    const auto encoding =
        connection.value<std::string>("SELECT current_setting('server_encoding')");
    if (encoding != "UTF8" && encoding != "SQL_ASCII") {
        throw Failure(cannot_do(fmt::format("{} stores text as {}, which cannot hold every page's",
                                            connection.name(), encoding),
                                "make the database with `createdb -E UTF8 -T template0`"));
    }
}

/// A database's owner may have made an empty schema, to give the rights to it.
bool has_schema(pg::Connection& connection) {
    return connection.value<bool>(
        "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'amble')");
}

}  // namespace

std::size_t checked_version(pg::Connection& connection, std::span<const std::string_view> scripts) {
    // The catalog itself is read, since its caches may not know yet what another process has made.
    pg::Rows tables = connection.query(
        "SELECT count(*), count(*) FILTER (WHERE relname = 'version') FROM pg_class c "
        "JOIN pg_namespace n ON n.oid = c.relnamespace WHERE nspname = 'amble'");
    tables.next();
    if (tables.get<int>(0) == 0) {
        return 0;
    }
    if (tables.get<int>(1) == 0) {
        throw Failure(
            bad_input(fmt::format("{} has a schema `amble` that is not amble's", connection.name()),
                      "choose another database"));
    }
    const auto version = connection.value<std::size_t>("SELECT version FROM amble.version");
    if (version > scripts.size()) {
        throw Failure(
            cannot_do(fmt::format("{} has schema version {}, and this amble knows up to {}",
                                  connection.name(), version, scripts.size()),
                      "use a newer amble"));
    }
    if (version > 0 && scripts[version - 1].empty()) {
        throw Failure(
            cannot_do(fmt::format("{} has schema version {}, which no release of amble wrote",
                                  connection.name(), version),
                      "open it once with amble 0.1.0, which brings it up to date"));
    }
    return version;
}

void migrate(pg::Connection& connection, std::span<const std::string_view> scripts) {
    if (checked_version(connection, scripts) == scripts.size()) {
        return;
    }
    require_utf8(connection);
    connection.run_script(
        "BEGIN ISOLATION LEVEL READ COMMITTED;"
        "SELECT set_config(name, '1min', true) FROM pg_settings "
        "WHERE name = 'idle_in_transaction_session_timeout' AND setting = '0';"
        "SELECT pg_advisory_xact_lock(1634558572, 1)");
    // Asked again, since another process may have done it while we waited for the lock.
    const std::size_t version = checked_version(connection, scripts);
    std::string script = has_schema(connection) ? "" : "CREATE SCHEMA amble;";
    if (version == 0) {
        script += "CREATE TABLE amble.version AS SELECT 0::bigint AS version;";
    }
    for (const std::string_view one : scripts.subspan(version)) {
        script += one;
    }
    connection.run_script(
        fmt::format("{}; UPDATE amble.version SET version = {}; COMMIT", script, scripts.size()));
}

pg::Connection open_existing(const pg::Address& address, pg::Timeouts timeouts) {
    pg::Connection connection(address, std::move(timeouts));
    if (checked_version(connection) > 0) {
        migrate(connection);
        if (connection.value<bool>("SELECT EXISTS (SELECT FROM amble.job)")) {
            return connection;
        }
    }
    throw Failure(bad_input(fmt::format("{} holds no job", address.name()),
                            "start one with `amble crawl URL --cluster`, or check the address"));
}

pg::Connection open_session(const pg::Address& address, Duration lease, pg::Timeouts timeouts) {
    pg::Connection connection(address, std::move(timeouts));
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(lease).count();
    // A lease must be on disk before it is used, whatever the server's default. The planner knows
    // nothing of a batch's tables, and should go by the indexes of the others.
    connection.run_script(
        fmt::format("SELECT set_config('synchronous_commit', 'on', false) "
                    "WHERE current_setting('synchronous_commit') = 'off';"
                    "SET default_transaction_isolation = 'read committed';"
                    "SET idle_in_transaction_session_timeout = {0}; SET tcp_user_timeout = {0};"
                    "SET statement_timeout = 0; SET lock_timeout = 0; SET jit = off;"
                    "SET random_page_cost = 1.1; SET max_parallel_workers_per_gather = 0;"
                    "SET temp_buffers = '64MB'; SET work_mem = '16MB'",
                    milliseconds));
    migrate(connection);
    connection.run_script("SELECT amble.prepare_session()");
    return connection;
}

}  // namespace amble::cluster
