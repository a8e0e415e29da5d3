#pragma once

#include <gmock/gmock.h>

#include "cluster/schema/batch.hpp"
#include "cluster/schema/schema.hpp"
#include "support/postgres/failure.hpp"
#include "support/postgres/postgres.hpp"

namespace amble::cluster {

using test::failure_of;
using testing::HasSubstr;

/// A worker's side of the database's functions, without an engine.
class Member {
public:
    /// Its lease lasts an hour, unless the test ends it. `patience` is the session's.
    Member(const pg::Address& address, std::int64_t number, Duration patience = 1h);

    Batch next_batch() { return {id, ++batches_}; }
    void send(const Batch& batch) { send_batch(connection, batch); }
    /// Queues the home pages of these sites.
    void start(const std::vector<std::string>& sites);
    /// Gives the number of sites that it got.
    std::size_t claim(int at_new_addresses = 100);
    /// Adds a page, and its site with the fence that it last got.
    void add_page(Batch& batch, const std::string& site, const std::string& path,
                  std::string_view title = "");
    /// Gives those of them that it now holds.
    std::vector<int> ask_permits(const std::vector<int>& wanted);
    /// Gives all the room that it has been given.
    int ask_room(int wanted);
    void leave();

    WorkerId id;
    pg::Connection connection;

private:
    std::int64_t batches_ = 0;
    std::map<std::string, Fence> fences_;
};

/// A crawl's database with two workers.
class Database : public testing::Test {
protected:
    Database();

    /// Lets the member's lease run out.
    void expire(const Member& member) const;
    /// The same, and then it is ended as another worker would end it.
    void lose(const Member& member) const;
    std::int64_t count(const std::string& rows) const {
        return postgres.number("SELECT count(*) FROM amble." + rows);
    }

    test::Postgres postgres;
    pg::Address address = or_throw(pg::Address::parse(postgres.url()));
    Member one{address, 1};
    Member two{address, 2};
};

}  // namespace amble::cluster
