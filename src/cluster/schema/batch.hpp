#pragma once

#include <map>

#include "cluster/pg/connection.hpp"
#include "cluster/schema/ids.hpp"
#include "engine/settings/start.hpp"
#include "engine/store/frontier.hpp"

namespace amble::cluster {

/// A link can name a host that is too long for DNS, and for an index of PostgreSQL's.
constexpr std::size_t longest_indexed = 1000;

/// How the worker that sends a URL has queued it.
enum class Queuing {
    /// In its own queue, and for the first time that it knows of. This costs the database least.
    first_time,
    /// In its own queue, where it may have been before.
    again,
    /// Not at all, since the site is not its own. It goes to the inbox.
    elsewhere
};

/// Rows on their way to the database, which takes all of them or none, and only once.
/// `in_NAME` is a session's table of migrations/006_baseline/2_batches.sql. `put_NAME` stands for a
/// plain table, as `ChangeLog` has them.
struct Batch {
    WorkerId worker;
    /// A worker numbers them from 1, without gaps.
    std::int64_t number = 0;
    /// By "table (columns)", as `Connection::copy` takes them.
    std::map<std::string, std::string, std::less<>> rows;

    /// `target` names the table, and its columns unless the row has all of them in their order.
    void add(sql::Literal target, const auto&... values) { add_at({}, target, values...); }
    /// With each time moved to a clock that is so far ahead.
    void add_at(Duration clock_offset, sql::Literal target, const auto&... values) {
        pg::Fields(rows_of(target), clock_offset).put_row(values...);
    }

    void add_url(SiteKey site, const Provenance& provenance, std::string_view url, Queuing queuing);
    /// Makes the site known. Give each name once.
    void add_name(std::string_view site);
    /// A crawl queues it, unless the job has had it before. Its site's name must be added too.
    void add_start(const Start& start, std::string_view site);

    /// Brings the host into the job's scope.
    void add_host(std::string_view host);

    Bytes size() const;

private:
    std::string& rows_of(sql::Literal target);
};

/// Copies the rows into the session's tables. Gives the statements that move those of plain tables
/// on if `condition` holds. The connection must be in a transaction.
std::string stage_batch(pg::Connection& connection, const Batch& batch, std::string_view condition);
/// The connection must come from `open_session`. Safe to repeat after `pg::Unavailable`.
void send_batch(pg::Connection& connection, const Batch& batch);

/// A workspace keeps the batches that could not be sent, in its open transaction.
void save_unsent(sql::Database& database, const Batch& batch);
/// The oldest.
std::optional<Batch> first_unsent(sql::Database& database);
void forget_unsent(sql::Database& database, const Batch& batch);
bool has_unsent(sql::Database& database, WorkerId worker);

}  // namespace amble::cluster
