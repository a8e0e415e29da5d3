#include "engine/net/session_cache.hpp"

#include <gtest/gtest.h>

namespace amble {
namespace {

constexpr Time first_use = Time(1000h);

TlsSession session_of(char filler) {
    return {std::string(1000, filler), {.good_until = first_use + 1h}};
}

TEST(SessionCache, KeepsAnOriginsLatestSessionWhileItsChainIsGood) {
    SessionCache cache(kilobytes(2));
    cache.put("a", session_of('1'), first_use);
    cache.put("a", session_of('2'), first_use);
    ASSERT_TRUE(cache.find("a", first_use));
    EXPECT_EQ(cache.find("a", first_use)->serialised.front(), '2');
    EXPECT_FALSE(cache.find("a", first_use + 1h));
}

TEST(SessionCache, WhenFullItKeepsThoseInUseAndDropsThoseThatLapsed) {
    SessionCache cache(kilobytes(3));
    for (const char* key : {"a", "b", "c"}) {
        cache.put(key, session_of('1'), first_use);
    }
    EXPECT_FALSE(cache.find("c", first_use));
    EXPECT_TRUE(cache.find("a", first_use + 5min));

    const Time later = first_use + SessionCache::lapse;
    cache.put("c", session_of('1'), later);
    EXPECT_TRUE(cache.find("a", later));
    EXPECT_FALSE(cache.find("b", later));
    EXPECT_TRUE(cache.find("c", later));
}

}  // namespace
}  // namespace amble
