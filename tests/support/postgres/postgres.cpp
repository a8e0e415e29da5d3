#include "support/postgres/postgres.hpp"

#include <fmt/core.h>
#include <libpq-fe.h>
#include <unistd.h>

#include <csignal>

#include "base/handle.hpp"

namespace amble::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view access_rules = R"(
    host all amble all trust
    host all all all scram-sha-256
)";

constexpr std::string_view quick_settings = R"(
    listen_addresses = '0.0.0.0'
    unix_socket_directories = ''
    fsync = off
    jit = off
    shared_buffers = 32MB
    max_wal_size = 256MB
    dynamic_shared_memory_type = mmap
    timezone = UTC
)";

void run_to_its_end(Arguments command) {
    const Finished finished = Process(std::move(command), "/").wait();
    if (finished.status != 0) {
        throw std::runtime_error(finished.out + finished.err);
    }
}

/// The folder of the newest PostgreSQL that Debian has installed.
Path installation() {
    Path newest;
    std::error_code missing;
    for (const auto& version : fs::directory_iterator("/usr/lib/postgresql", missing)) {
        if (fs::exists(version.path() / "bin/initdb")) {
            newest = std::max(newest, version.path());
        }
    }
    if (newest.empty()) {
        throw std::runtime_error("these tests need PostgreSQL: install the package `postgresql`");
    }
    return newest;
}

/// An ordinary user's tests run as root too, in a user namespace that has no other user.
bool has_other_users() {
    return or_throw(read_file("/proc/self/uid_map")).contains("4294967295");
}

/// PostgreSQL refuses to run as root. Its shared memory goes with a namespace of its own.
Arguments as_nobody(const Path& folder, const std::string& program, const Arguments& arguments) {
    Arguments command{"unshare", "--ipc"};
    if (has_other_users()) {
        run_to_its_end({"chown", "-R", "65534:65534", folder});
        command.insert(command.end(),
                       {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
    } else {
        command.insert(command.end(), {"--map-user=65534", "--map-group=65534", "setpriv"});
    }
    // A change of user forgets the signal that ends a child with its parent.
    command.insert(command.end(),
                   {"--pdeathsig=KILL", installation() / "bin" / program, "-D", folder / "data"});
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
}

/// initdb takes seconds, so its work is kept beside the test program.
Path empty_database() {
    Path kept = fs::read_symlink("/proc/self/exe").parent_path().parent_path() /
                ("initdb-" + installation().filename().string());
    if (fs::exists(kept)) {
        return kept;
    }
    const TempDir fresh;
    run_to_its_end(
        as_nobody(fresh.path(), "initdb",
                  {"--no-sync", "--no-locale", "--encoding=UTF8", "--wal-segsize=1", "-Uamble"}));
    const Path whole = fmt::format("{}.{}", kept.string(), getpid());
    run_to_its_end({"cp", "-r", fresh.path() / "data", whole});
    std::error_code another_test_was_first;
    fs::rename(whole, kept, another_test_was_first);
    fs::remove_all(whole);
    return kept;
}

std::string as_lines(const PGresult* result) {
    std::string text;
    for (int row = 0; row < PQntuples(result); ++row) {
        text += row > 0 ? "\n" : "";
        for (int column = 0; column < PQnfields(result); ++column) {
            text += column > 0 ? "|" : "";
            text += PQgetvalue(result, row, column);
        }
    }
    return text;
}

}  // namespace

Postgres::Postgres(Arguments settings, int port) : settings_(std::move(settings)), port_(port) {
    run_to_its_end({"cp", "-r", empty_database(), folder_.path() / "data"});
    folder_.write("data/pg_hba.conf", access_rules);
    folder_.write("data/postgresql.conf", quick_settings);
    start();
}

Postgres::~Postgres() {
    try {
        stop();
    } catch (const std::exception& problem) {
        std::fputs(problem.what(), stderr);
    }
}

std::string Postgres::url(std::string_view database, std::string_view user) const {
    return fmt::format("postgresql://{}@127.0.0.1:{}/{}", user, port_, database);
}

void Postgres::stop() {
    if (server_) {
        server_->signal(SIGQUIT);
        server_->wait();
        server_.reset();
    }
}

void Postgres::start() {
    Arguments arguments{"-p", std::to_string(port_)};
    for (const std::string& setting : settings_) {
        arguments.insert(arguments.end(), {"-c", setting});
    }
    server_.emplace(as_nobody(folder_.path(), "postgres", arguments), "/");
    wait_until([this] {
        const std::string said = log();
        if (said.contains("ready to accept")) {
            return true;
        }
        if (said.contains("FATAL:  could not") || said.starts_with("unshare:")) {
            throw std::runtime_error(said);
        }
        return false;
    });
}

std::string Postgres::sql(const std::string& statements, std::string_view database) const {
    const Handle<PGconn, PQfinish> connection(PQconnectdb(url(database).c_str()));
    if (PQstatus(connection.get()) != CONNECTION_OK) {
        throw std::runtime_error(PQerrorMessage(connection.get()));
    }
    PQsetNoticeProcessor(connection.get(), [](void*, const char*) {}, nullptr);
    const Handle<PGresult, PQclear> result(PQexec(connection.get(), statements.c_str()));
    const ExecStatusType status = PQresultStatus(result.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        throw std::runtime_error(statements + ": " + PQerrorMessage(connection.get()));
    }
    return as_lines(result.get());
}

std::int64_t Postgres::number(const std::string& query) const {
    const std::string answer = sql(query);
    return answer.empty() ? 0 : std::stoll(answer);
}

}  // namespace amble::test
