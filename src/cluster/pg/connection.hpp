#pragma once

#include <functional>
#include <map>

#include "base/error.hpp"
#include "base/sql_table.hpp"
#include "cluster/pg/address.hpp"
#include "cluster/pg/rows.hpp"

struct pg_conn;

// A thin layer over libpq. Every failure throws `Failure`.
namespace amble::pg {

/// A failure that may pass: the server cannot be reached, or aborted the work. Whether a statement
/// that ended so took effect is unknown. The connection is of no more use.
class Unavailable : public Failure {
public:
    using Failure::Failure;
};

struct Timeouts {
    Duration to_connect = 10s;
    /// For a server that is reached, and says nothing.
    Duration for_silence = 1h;
    /// For packets that get no answer.
    Duration for_network = 30s;
    /// Asked a few times a second while waiting. True ends the wait with `Unavailable`.
    std::function<bool()> gives_up;
};

/// A connection, for one thread.
class Connection final : public sql::Connection {
public:
    explicit Connection(const Address& address, Timeouts timeouts = {});

    sql::Store store() const override { return sql::Store::cluster; }

    /// Statements are prepared once. A parameter whose type is not plain from its place needs a
    /// cast, as in `$1::bigint`; values.hpp has the types.
    template <class... Values>
    Rows query(sql::Literal sql, const Values&... values) {
        send(sql, binder(values...));
        return last_result();
    }

    /// Several statements without parameters, in one message. Gives the last rows, as text.
    Rows run_script(const std::string& script);
    /// `rows` come from `Fields::put_row`. `table` must not come from outside the program.
    void copy(std::string_view table, std::string_view rows);

    const std::string& name() const { return name_; }

private:
    class ServerCursor;

    static void close(pg_conn* connection);

    void connect(const Address& address);
    void wait_for_host();
    std::unique_ptr<sql::Cursor> open(sql::Literal sql, const Binder& bind, Fetch fetch) override;
    void stream(sql::Literal sql, const Binder& bind, const Visitor& visit) override;
    void send(sql::Literal sql, const Binder& bind);
    Rows query_once(const std::string& sql, const Binder& bind);
    void put_copy_data(std::string_view data);
    Rows last_result();
    Rows next_result();
    void flush();
    void wait(short events, Duration most);
    void check(bool is_ok) const;
    [[noreturn]] void fail(const Rows& result) const;
    [[noreturn]] void fail_to_connect() const;
    [[noreturn]] void give_up(std::string_view why) const;

    std::string name_;
    Timeouts timeouts_;
    Handle<pg_conn, close> connection_;
    std::map<sql::Literal::Key, std::string> statements_;
    int cursors_ = 0;
};

}  // namespace amble::pg
