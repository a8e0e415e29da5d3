#pragma once

#include <functional>
#include <unordered_map>

#include "base/error.hpp"
#include "cluster/pg/address.hpp"
#include "cluster/pg/rows.hpp"

struct pg_conn;

// A thin layer over libpq. Every failure throws `Failure`.
namespace amble::pg {

/// A failure that may pass: the server is away, or gave the work up. Whether a statement that ended
/// so took effect is unknown. The connection is of no more use.
class Away : public Failure {
public:
    using Failure::Failure;
};

struct Patience {
    Duration to_connect = 10s;
    /// For a server that is reached, and says nothing.
    Duration for_silence = 1h;
    /// For packets that get no answer.
    Duration for_network = 30s;
    /// Asked a few times a second while waiting. True ends the wait with `Away`.
    std::function<bool()> gives_up;
};

/// A connection, for one thread.
class Connection {
public:
    explicit Connection(const Address& address, Patience patience = {});

    /// Statements are prepared once. A parameter whose type is not plain from its place needs a
    /// cast, as in `$1::bigint`; values.hpp has the types.
    template <class... Values>
    Rows query(sql::Literal sql, const Values&... values) {
        send(sql, fields_of(values...));
        return last_result();
    }
    /// The first column of the first row, or T{}.
    template <class T, class... Values>
    T value(sql::Literal sql, const Values&... values) {
        Rows row = query(sql, values...);
        return row.next() ? row.get<T>(0) : T{};
    }
    /// For more rows than memory holds. `visit` must not use this connection, and if it throws, the
    /// connection is of no more use.
    template <class... Values>
    void each_row(sql::Literal sql, const std::function<void(const Rows&)>& visit,
                  const Values&... values) {
        send(sql, fields_of(values...));
        stream(visit);
    }

    /// Several statements without parameters, in one message. Gives the last rows, as text.
    Rows run_script(const std::string& script);
    /// `rows` are `Fields::bytes`. `table` must not come from outside the program.
    void copy(std::string_view table, std::string_view rows);

    const std::string& name() const { return name_; }

private:
    template <class... Values>
    static Fields fields_of(const Values&... values) {
        Fields fields;
        (fields.put(values), ...);
        return fields;
    }
    static void close(pg_conn* connection);

    void connect(const Address& address);
    void wait_for_host();
    void send(sql::Literal sql, const Fields& parameters);
    void stream(const std::function<void(const Rows&)>& visit);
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
    Patience patience_;
    Handle<pg_conn, close> connection_;
    std::unordered_map<const char*, std::string> statements_;
};

}  // namespace amble::pg
