#include <fmt/format.h>
#include <libpq-fe.h>

#include "base/text.hpp"
#include "cluster/pg/connection.hpp"

namespace amble::pg {
namespace {

/// libpq's first line, without the address that it repeats.
std::string gist_of(std::string_view message) {
    std::string_view line = take_line(message);
    for (const std::string_view lead : {"failed: ", "FATAL: "}) {
        if (const std::size_t at = line.find(lead); at != std::string_view::npos) {
            line.remove_prefix(at + lead.size());
        }
    }
    return printable(trim(line));
}

std::string_view field_of(const PGresult* result, int field) {
    const char* text = PQresultErrorField(result, field);
    return text != nullptr ? text : "";
}

/// By SQLSTATE: a lost connection, a deadlock, a full server, a shutdown, a server that has become
/// a replica, and a session or lock that timed out.
bool may_pass(std::string_view state) {
    return state.empty() || state.starts_with("08") || state.starts_with("40") ||
           state.starts_with("53") || state.starts_with("57") || state.starts_with("58") ||
           state == "25006" || state == "25P03" || state == "55P03";
}

/// A refused login has no SQLSTATE in libpq, so this goes by the words.
std::string remedy_for_login(std::string_view cause) {
    if (cause.contains("password")) {
        return "put the right password in ~/.pgpass or PGPASSWORD";
    }
    if (cause.contains("does not exist")) {
        return "check the name, or make it with createdb or createuser";
    }
    if (cause.contains("pg_hba.conf") || cause.contains("permission denied")) {
        return "ask the database's owner to let this user connect from here";
    }
    return "check the address, and that PostgreSQL runs there";
}

}  // namespace

void Connection::check(bool is_ok) const {
    if (!is_ok) {
        give_up(gist_of(PQerrorMessage(connection_.get())));
    }
}

void Connection::give_up(std::string_view why) const {
    throw Unavailable(cannot_do(fmt::format("cannot reach {}: {}", name_, why),
                                "check the address, and that PostgreSQL runs there"));
}

void Connection::fail_to_connect() const {
    const std::string cause = gist_of(PQerrorMessage(connection_.get()));
    throw Unavailable(
        cannot_do(fmt::format("cannot connect to {}: {}", name_, cause), remedy_for_login(cause)));
}

void Connection::fail(const Rows& result) const {
    const std::string_view state = field_of(result.result_.get(), PG_DIAG_SQLSTATE);
    const std::string_view primary = field_of(result.result_.get(), PG_DIAG_MESSAGE_PRIMARY);
    const std::string cause = fmt::format(
        "{}: {}", name_, gist_of(primary.empty() ? PQerrorMessage(connection_.get()) : primary));
    if (state == "42501") {
        throw Failure(cannot_do(cause,
                                "a worker needs the CREATE and TEMPORARY rights on the database, "
                                "and all rights on its schema `amble`"));
    }
    if (state == "25006") {
        throw Unavailable(cannot_do(cause, "name the primary, and not a replica"));
    }
    if (may_pass(state)) {
        throw Unavailable(cannot_do(cause));
    }
    throw Failure(cannot_do(cause));
}

}  // namespace amble::pg
