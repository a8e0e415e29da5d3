#pragma once

#include <cstdint>
#include <optional>

#include "support/process.hpp"

namespace amble::test {

/// A real, empty PostgreSQL in the test's own network, which ends with this object or with the test
/// program. Its superuser `amble` needs no password; any other role does. It listens on every
/// address. A test program that uses it says `amble_tests(NAME USES postgres_support)`.
class Postgres {
public:
    static constexpr int usual_port = 5432;

    /// `settings` are "name=value". Two servers at once need two ports.
    explicit Postgres(Arguments settings = {}, int port = usual_port);
    Postgres(const Postgres&) = delete;
    Postgres& operator=(const Postgres&) = delete;
    ~Postgres();

    /// "postgresql://amble@127.0.0.1:5432/postgres". `user` may be "name:password".
    std::string url(std::string_view database = "postgres", std::string_view user = "amble") const;
    int port() const { return port_; }

    /// As in a crash: connections break, and what was committed is recovered by `start`.
    void stop();
    /// Returns once it takes connections. The server ends with the thread that calls this.
    void start();

    /// Runs statements on a new connection, and throws if one fails. Gives the last one's rows,
    /// a line each, with "|" between columns and no newline at the end. NULL is "", true is "t".
    std::string sql(const std::string& statements, std::string_view database = "postgres") const;
    /// The first column of the first row. NULL, or no row, is 0.
    std::int64_t number(const std::string& query) const;
    /// What the server has logged since it last started.
    std::string log() const { return server_ ? server_->err() : ""; }

private:
    Arguments settings_;
    int port_;
    TempDir folder_;
    std::optional<Process> server_;
};

}  // namespace amble::test
