#include "cluster/pg/address.hpp"

#include <gmock/gmock.h>

namespace amble::pg {
namespace {

std::string name_of(std::string_view text) {
    return or_throw(Address::parse(text)).name();
}

TEST(Address, IsNamedWithoutItsPassword) {
    const std::string name = "postgresql://me@db.test:5433/crawl";
    EXPECT_EQ(name_of("postgresql://me:hunter2@db.test:5433/crawl"), name);
    EXPECT_EQ(name_of(" postgres://me:hun%40ter%2F2@db.test:5433/crawl\r\n"), name);
    EXPECT_EQ(name_of("postgresql://me@db.test:5433/crawl?password=hunter2&sslpassword=x"), name);
    EXPECT_EQ(name_of("host=db.test port=5433 user=me password='hun ter2' dbname=crawl"), name);
    EXPECT_EQ(name_of("postgresql:///crawl"), "postgresql:///crawl");
    EXPECT_EQ(name_of("host=@abstract dbname=crawl"), "postgresql:///crawl?host=@abstract");
    EXPECT_EQ(name_of("host=/run/pg port=1 user=me dbname=crawl"),
              "postgresql://me@/crawl?host=/run/pg&port=1");
}

TEST(Address, CannotWriteToTheTerminal) {
    EXPECT_THAT(name_of("postgresql://db.test/a%1B%5B2Jb"), Not(testing::HasSubstr("\x1b")));
}

TEST(Address, ABadOneIsRefusedWithoutBeingQuoted) {
    for (const std::string_view text :
         {"", "hunter2", "mysql://me:hunter2@db.test/crawl", "me:hunter2@db.test",
          "postgresql://me:hunter2/crawl", "postgresql://me:x@hunter2@db.test/crawl",
          "postgresql://me:x@@hunter2@db.test/crawl", "postgresql://me:hunter2/x@db.test/crawl",
          "postgresql://me:1/hunter2@db.test/crawl", "postgresql://me:hunter2%@db.test/crawl",
          "postgresql://db.test/crawl?hunter2", "password=x hunter2",
          "postgresql://[::1/hunter2"}) {
        const auto address = Address::parse(text);
        ASSERT_FALSE(address) << text;
        EXPECT_EQ(address.error().kind, Error::Kind::bad_input);
        EXPECT_THAT(address.error().message(), Not(testing::HasSubstr("hunter2")));
        EXPECT_NE(address.error().remedy, "");
    }
}

}  // namespace
}  // namespace amble::pg
