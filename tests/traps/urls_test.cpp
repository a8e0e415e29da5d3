#include <gtest/gtest.h>

#include "traps/query.hpp"
#include "traps/url_signs.hpp"

namespace amble::traps {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

Url at(const std::string& target) {
    return Url::parse("http://a.test" + target).value();
}

TEST(Tracking, IsDroppedAndTheRestStaysAsItIs) {
    for (const auto& [given, kept] : Pairs{
             {"/a?utm_source=x&UTM_Medium=y", "/a"},
             {"/a?b=2&fbclid=x&a=%2F", "/a?b=2&a=%2F"},
             {"/a?", "/a"},
             {"/a?PHPSESSID=1&id=7", "/a?id=7"},
             {"/a;jsessionid=AB12?id=7", "/a?id=7"},
             {"/(S(x1y2))/a", "/a"},
             {"/a?sid=0f3a9c&s=0123456789abcdef0123456789abcdef", "/a"},
             {"/a?sid=12&session=2024-spring&session_id=3",
              "/a?sid=12&session=2024-spring&session_id=3"},
             {"/a;v=1/Pi_(film)?ref=main", "/a;v=1/Pi_(film)?ref=main"},
         }) {
        EXPECT_EQ(without_tracking(at(given)).target(), kept);
    }
}

TEST(Search, IsToldFromAPageWithAQuery) {
    for (const auto* target :
         {"/?s=cats", "/x?page=2&Q=cats", "/search.php?for=cats", "/find/?x=1"}) {
        EXPECT_TRUE(is_search(at(target))) << target;
    }
    for (const auto* target : {"/search", "/search/how", "/?q=node/7", "/x?id=7", "/x?q="}) {
        EXPECT_FALSE(is_search(at(target))) << target;
    }
}

TEST(Action, IsToldFromAPageAboutOne) {
    for (const auto* target :
         {"/logout", "/user/Sign-Out/", "/logout.php", "/cart/add/17", "/?add-to-cart=5",
          "/wp-login.php?action=logout", "/w?title=A&action=edit", "/?route=account/logout"}) {
        EXPECT_TRUE(is_action(at(target))) << target;
    }
    for (const auto* target :
         {"/", "/cart", "/how-to-logout", "/sql/delete", "/w?action=view", "/1/2"}) {
        EXPECT_FALSE(is_action(at(target))) << target;
    }
}

TEST(Shape, IsWhatOneTemplatesUrlsShare) {
    for (const auto& [target, shape] : Pairs{{"/", "/"},
                                             {"/about", "/*"},
                                             {"/shop/17/boots/", "/shop/#/*"},
                                             {"/list.php?page=2", "/list.php?"},
                                             {"/a/b/c/d/e/f", "/a/b/c/*"}}) {
        EXPECT_EQ(shape_of(at(target)), shape);
    }
}

TEST(RepeatedSegment, LeavesDatesAndIndexesAlone) {
    EXPECT_EQ(repeated_segment(at("/img/css/img/css/img/")), "img");
    EXPECT_EQ(repeated_segment(at("/1/1/1/1/1")), "1");
    for (const auto* target : {"/2011/11/11/11", "/a/a/a/aardvark", "/docs/api/docs/"}) {
        EXPECT_FALSE(repeated_segment(at(target))) << target;
    }
}

TEST(CalendarPage, LiesAheadOrCallsItselfOne) {
    const Time now = std::chrono::sys_days(std::chrono::year(2026) / 6 / 15);
    for (const auto* target : {"/2031/05/", "/x/2026-11-02", "/events?month=3&year=2040",
                               "/day/20270101", "/calendar/2001/5"}) {
        EXPECT_TRUE(is_calendar_page(at(target), now)) << target;
    }
    for (const auto* target :
         {"/2026/06/", "/archive/1923/05/17", "/book/2050/11", "/item/20500101", "/calendar"}) {
        EXPECT_FALSE(is_calendar_page(at(target), now)) << target;
    }
}

}  // namespace
}  // namespace amble::traps
