#pragma once

#include <map>

#include "cluster/pg/connection.hpp"
#include "cluster/schema/ids.hpp"
#include "engine/settings/start.hpp"
#include "engine/store/frontier.hpp"

namespace amble::cluster {

/// A link can name a host that is too long for DNS, and for an index of PostgreSQL's.
constexpr bool can_be_indexed(std::string_view name) {
    return name.size() <= 1000;
}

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
/// migrations/002_batches.sql has their tables.
struct Batch {
    WorkerId worker;
    /// A worker numbers them from 1, without gaps.
    std::int64_t number = 0;
    /// By table, as `Connection::copy` takes them.
    std::map<std::string, std::string, std::less<>> rows;

    template <class... Values>
    void add(std::string_view table, const Values&... values) {
        pg::Fields row;
        row.begin_row(sizeof...(values));
        (row.put(values), ...);
        rows_of(table) += row.bytes();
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
    std::string& rows_of(std::string_view table);
};

/// The connection must come from `open_session`. Safe to repeat after `pg::Away`.
void send_batch(pg::Connection& connection, const Batch& batch);

/// A workspace keeps the batches that could not be sent, in its open transaction.
void save_unsent(sql::Database& database, const Batch& batch);
/// The oldest.
std::optional<Batch> first_unsent(sql::Database& database);
void forget_unsent(sql::Database& database, const Batch& batch);
bool has_unsent(sql::Database& database, WorkerId worker);

}  // namespace amble::cluster
