#include "cluster/pg/connection.hpp"

#include <fmt/format.h>
#include <libpq-fe.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>

namespace amble::pg {
namespace {

using namespace std::string_view_literals;

constexpr int binary_format = 1;
constexpr int poll_milliseconds = 100;
constexpr std::size_t copy_piece = 1 << 16;
/// The signature, no flags and no extension.
constexpr std::string_view copy_head = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"sv;
constexpr std::string_view copy_tail = "\377\377";

/// A statement's values, as libpq takes them.
struct Parameters {
    explicit Parameters(const sql::Connection::Binder& bind) {
        Fields fields(bytes);
        bind(fields);
        for (std::string_view rest = bytes; !rest.empty();) {
            const auto length = static_cast<int>(integer_from(rest.substr(0, 4)));
            rest.remove_prefix(4);
            values.push_back(length < 0 ? nullptr : rest.data());
            lengths.push_back(std::max(length, 0));
            rest.remove_prefix(static_cast<std::size_t>(lengths.back()));
        }
        formats.assign(values.size(), binary_format);
    }

    int count() const { return static_cast<int>(values.size()); }

    std::string bytes;
    std::vector<const char*> values;
    std::vector<int> lengths;
    std::vector<int> formats;
};

/// Makes the kernel end the connection if its packets get no answer for so long. 0 is for ever.
/// Gives the limit that it had.
unsigned swap_network_limit(int socket, unsigned milliseconds) {
    unsigned before = 0;
    socklen_t size = sizeof before;
    getsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &before, &size);
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &milliseconds, size);
    return before;
}

}  // namespace

Connection::Connection(const Address& address, Timeouts timeouts)
    : name_(address.name()), timeouts_(std::move(timeouts)) {
    connect(address);
    // Notices would go to stderr.
    PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
    check(PQsetnonblocking(connection_.get(), 1) == 0);
}

void Connection::close(pg_conn* connection) {
    PQfinish(connection);
}

void Connection::connect(const Address& address) {
    using std::chrono::duration_cast;
    const auto network = duration_cast<std::chrono::milliseconds>(timeouts_.for_network);
    const std::string timeout = std::to_string(network.count());
    const std::string probe = std::to_string(std::max<std::int64_t>(network / 3s, 1));
    // The address comes after what it may override, and before what it may not.
    const auto keywords = std::to_array<const char*>(
        {"fallback_application_name", "tcp_user_timeout", "keepalives_idle", "keepalives_interval",
         "dbname", "client_encoding", nullptr});
    const auto values =
        std::to_array<const char*>({"amble", timeout.c_str(), probe.c_str(), probe.c_str(),
                                    address.secret_text().c_str(), "UTF8", nullptr});
    connection_.reset(PQconnectStartParams(keywords.data(), values.data(), 1));
    auto state = PQstatus(connection_.get()) == CONNECTION_BAD ? PGRES_POLLING_FAILED
                                                               : PGRES_POLLING_WRITING;
    while (state != PGRES_POLLING_OK) {
        if (state == PGRES_POLLING_FAILED) {
            fail_to_connect();
        }
        if (PQstatus(connection_.get()) == CONNECTION_STARTED) {
            wait_for_host();
        } else {
            wait(state == PGRES_POLLING_READING ? POLLIN : POLLOUT, timeouts_.to_connect);
        }
        state = PQconnectPoll(connection_.get());
    }
}

/// When polled, libpq tries an address's next host only once the kernel has given this one up.
void Connection::wait_for_host() {
    const int socket = PQsocket(connection_.get());
    const unsigned usual =
        swap_network_limit(socket, static_cast<unsigned>(timeouts_.to_connect / 1ms));
    // The kernel looks at the limit when it sends again, which is after a second at the soonest.
    wait(POLLOUT, (2 * timeouts_.to_connect) + 2s);
    swap_network_limit(socket, usual);
}

/// It is closed with its transaction.
class Connection::ServerCursor final : public Rows {
public:
    ServerCursor(Connection& connection, sql::Literal sql, const Binder& bind)
        : connection_(connection), name_(fmt::format("c{}", ++connection.cursors_)) {
        connection.query_once(
            fmt::format("DECLARE {} NO SCROLL CURSOR FOR {}", name_, sql.text(connection.store())),
            bind);
    }

    bool next() override {
        if (Rows::next()) {
            return true;
        }
        Rows::operator=(connection_.query_once("FETCH 1000 FROM " + name_, binder()));
        return Rows::next();
    }

private:
    Connection& connection_;
    std::string name_;
};

std::unique_ptr<sql::Cursor> Connection::open(sql::Literal sql, const Binder& bind, Fetch fetch) {
    if (fetch == Fetch::in_parts) {
        return std::make_unique<ServerCursor>(*this, sql, bind);
    }
    send(sql, bind);
    return std::make_unique<Rows>(last_result());
}

void Connection::send(sql::Literal sql, const Binder& bind) {
    auto statement = statements_.find(sql.key(store()));
    if (statement == statements_.end()) {
        const std::string name = fmt::format("s{}", statements_.size());
        check(PQsendPrepare(connection_.get(), name.c_str(), sql.text(store()).c_str(), 0,
                            nullptr) == 1);
        last_result();
        statement = statements_.emplace(sql.key(store()), name).first;
    }
    const Parameters all(bind);
    check(PQsendQueryPrepared(connection_.get(), statement->second.c_str(), all.count(),
                              all.values.data(), all.lengths.data(), all.formats.data(),
                              binary_format) == 1);
}

Rows Connection::query_once(const std::string& sql, const Binder& bind) {
    const Parameters all(bind);
    check(PQsendQueryParams(connection_.get(), sql.c_str(), all.count(), nullptr, all.values.data(),
                            all.lengths.data(), all.formats.data(), binary_format) == 1);
    return last_result();
}

void Connection::stream(sql::Literal sql, const Binder& bind, const Visitor& visit) {
    send(sql, bind);
    check(PQsetSingleRowMode(connection_.get()) == 1);
    for (Rows row = next_result(); row.result_; row = next_result()) {
        if (row.next()) {
            visit(row);
        }
    }
}

Rows Connection::run_script(const std::string& script) {
    check(PQsendQuery(connection_.get(), script.c_str()) == 1);
    return last_result();
}

void Connection::copy(std::string_view table, std::string_view rows) {
    const std::string statement = fmt::format("COPY {} FROM STDIN (FORMAT binary)", table);
    check(PQsendQuery(connection_.get(), statement.c_str()) == 1);
    next_result();
    put_copy_data(copy_head);
    for (std::size_t at = 0; at < rows.size(); at += copy_piece) {
        put_copy_data(rows.substr(at, copy_piece));
        flush();
    }
    put_copy_data(copy_tail);
    check(PQputCopyEnd(connection_.get(), nullptr) == 1);
    last_result();
}

void Connection::put_copy_data(std::string_view data) {
    check(PQputCopyData(connection_.get(), data.data(), static_cast<int>(data.size())) == 1);
}

Rows Connection::last_result() {
    Rows last;
    for (Rows result = next_result(); result.result_; result = next_result()) {
        if (PQnfields(result.result_.get()) > 0) {
            last = std::move(result);
        }
    }
    return last;
}

/// Without a result once the statement is over.
Rows Connection::next_result() {
    flush();
    while (PQisBusy(connection_.get()) == 1) {
        wait(POLLIN, timeouts_.for_silence);
        check(PQconsumeInput(connection_.get()) == 1);
    }
    Rows result(PQgetResult(connection_.get()));
    if (result.result_ && PQresultStatus(result.result_.get()) == PGRES_FATAL_ERROR) {
        fail(result);
    }
    return result;
}

void Connection::flush() {
    for (int state = PQflush(connection_.get()); state != 0; state = PQflush(connection_.get())) {
        check(state == 1);
        // The server may be waiting for us to read.
        wait(POLLIN | POLLOUT, timeouts_.for_silence);
        check(PQconsumeInput(connection_.get()) == 1);
    }
}

void Connection::wait(short events, Duration most) {
    // Counting naps, and not the clock, keeps a process that was frozen from timing out.
    const std::chrono::milliseconds nap(poll_milliseconds);
    for (Duration waited{}; waited < most; waited += nap) {
        pollfd socket{PQsocket(connection_.get()), events, 0};
        check(socket.fd >= 0);
        if (poll(&socket, 1, poll_milliseconds) > 0) {
            return;
        }
        if (timeouts_.gives_up && timeouts_.gives_up()) {
            give_up("it had not answered yet");
        }
    }
    give_up(fmt::format("no answer in {}", format_duration(most)));
}

}  // namespace amble::pg
