#include "cluster/pg/connection.hpp"

#include <fmt/format.h>
#include <libpq-fe.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>

#include "base/text.hpp"

namespace amble::pg {
namespace {

using namespace std::string_view_literals;

constexpr int binary_format = 1;
constexpr int poll_milliseconds = 100;
constexpr std::size_t copy_piece = 1 << 16;
/// The signature, no flags and no extension.
constexpr std::string_view copy_head = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"sv;
constexpr std::string_view copy_tail = "\377\377";

struct Parameters {
    std::vector<const char*> values;
    std::vector<int> lengths;
};

Parameters parameters_in(std::string_view fields) {
    Parameters parameters;
    while (!fields.empty()) {
        const auto length = static_cast<int>(integer_from(fields.substr(0, 4)));
        fields.remove_prefix(4);
        parameters.values.push_back(length < 0 ? nullptr : fields.data());
        parameters.lengths.push_back(std::max(length, 0));
        fields.remove_prefix(static_cast<std::size_t>(parameters.lengths.back()));
    }
    return parameters;
}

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

Connection::Connection(const Address& address, Patience patience)
    : name_(address.name()), patience_(std::move(patience)) {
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
    const auto network = duration_cast<std::chrono::milliseconds>(patience_.for_network);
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
            wait(state == PGRES_POLLING_READING ? POLLIN : POLLOUT, patience_.to_connect);
        }
        state = PQconnectPoll(connection_.get());
    }
}

/// When polled, libpq tries an address's next host only once the kernel has given this one up.
void Connection::wait_for_host() {
    const int socket = PQsocket(connection_.get());
    const unsigned usual =
        swap_network_limit(socket, static_cast<unsigned>(patience_.to_connect / 1ms));
    // The kernel looks at the limit when it sends again, which is after a second at the soonest.
    wait(POLLOUT, (2 * patience_.to_connect) + 2s);
    swap_network_limit(socket, usual);
}

void Connection::send(sql::Literal sql, const Fields& parameters) {
    auto statement = statements_.find(sql.text);
    if (statement == statements_.end()) {
        const std::string name = fmt::format("s{}", statements_.size());
        check(PQsendPrepare(connection_.get(), name.c_str(), sql.text, 0, nullptr) == 1);
        last_result();
        statement = statements_.emplace(sql.text, name).first;
    }
    const auto [values, lengths] = parameters_in(parameters.bytes());
    const std::vector<int> formats(values.size(), binary_format);
    check(PQsendQueryPrepared(connection_.get(), statement->second.c_str(),
                              static_cast<int>(values.size()), values.data(), lengths.data(),
                              formats.data(), binary_format) == 1);
}

void Connection::stream(const std::function<void(const Rows&)>& visit) {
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
        wait(POLLIN, patience_.for_silence);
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
        wait(POLLIN | POLLOUT, patience_.for_silence);
        check(PQconsumeInput(connection_.get()) == 1);
    }
}

void Connection::wait(short events, Duration most) {
    // Counting naps, and not the clock, gives a process that was frozen its patience back.
    const std::chrono::milliseconds nap(poll_milliseconds);
    for (Duration waited{}; waited < most; waited += nap) {
        pollfd socket{PQsocket(connection_.get()), events, 0};
        check(socket.fd >= 0);
        if (poll(&socket, 1, poll_milliseconds) > 0) {
            return;
        }
        if (patience_.gives_up && patience_.gives_up()) {
            give_up("it had not answered yet");
        }
    }
    give_up(fmt::format("no answer in {}", format_duration(most)));
}

}  // namespace amble::pg
