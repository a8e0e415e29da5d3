#include <gtest/gtest.h>

#include "formats/url/query.hpp"
#include "jobs/crawl/traps/calendar.hpp"
#include "jobs/crawl/traps/url_signs.hpp"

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
    for (const auto* target : {"/?s=cats", "/search?s=20", "/?query=1984", "/x?page=2&Q=cats",
                               "/search.php?for=cats", "/find/?x=1"}) {
        EXPECT_TRUE(is_search(at(target))) << target;
    }
    for (const auto* target :
         {"/?s=20", "/list?q=7", "/search", "/search/how", "/?q=node/7", "/x?id=7", "/x?q="}) {
        EXPECT_FALSE(is_search(at(target))) << target;
    }
}

TEST(Action, IsToldFromAPageAboutOne) {
    for (const auto* target :
         {"/logout", "/user/Sign-Out/", "/logout.php", "/cart/add/17", "/?add-to-cart=5",
          "/wp-login.php?action=logout", "/w?title=A&action=edit", "/?route=account/logout",
          "/cart?add=3", "/cart.php?add=1", "/shop/basket/?x=1&remove_id=2"}) {
        EXPECT_TRUE(is_action(at(target))) << target;
    }
    for (const auto* target : {"/", "/cart", "/how-to-logout", "/sql/delete", "/w?action=view",
                               "/1/2", "/cart?address=1", "/sums?add=3"}) {
        EXPECT_FALSE(is_action(at(target))) << target;
    }
}

TEST(Search, IsNotDrupalsNameForAPage) {
    EXPECT_FALSE(is_search(at("/?q=about")));
    EXPECT_FALSE(is_search(at("/index.php?q=our-team")));
    for (const auto* target : {"/?q=red+shoes", "/?q=search/node/shoes", "/shop?q=shoes"}) {
        EXPECT_TRUE(is_search(at(target))) << target;
    }
}

TEST(Action, IsNotAManualsPageOrAFileOfThatName) {
    for (const auto* target : {"/docs/cli/logout.html", "/reference/docker/logout/", "/wiki/Logout",
                               "/img/logout.png", "/help/logout.html"}) {
        EXPECT_FALSE(is_action(at(target))) << target;
    }
    for (const auto* target : {"/logout.html", "/account/logout.html", "/wiki/logout", "/log%6Fut",
                               "/wiki/Special:UserLogout", "/docs/logout?next=/"}) {
        EXPECT_TRUE(is_action(at(target))) << target;
    }
}

TEST(Family, TellsQueriesByTheirNamesAndVerbsAndPagesByTheirNamespaces) {
    for (const auto& [target, family] :
         Pairs{{"/", "/"},
               {"/wiki/Paris", "/wiki/*"},
               {"/wiki/Talk:Paris", "/wiki/Talk:*"},
               {"/2024/05/spring-fair/", "/#/#/*"},
               {"/repo/tree/a.txt?id=7&h=main", "/repo/tree/*?h&id"},
               {"/repo/tree/?id=7", "/repo/tree/?id"},
               {"/index.php?title=A&action=history", "/index.php?action=history&title"}}) {
        EXPECT_EQ(family_of(at(target)), "a.test" + family);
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

TEST(ShortSegments, NestOnlyInALongRunThatGoesDeeper) {
    EXPECT_TRUE(nests_short_segments(at("/list/1/2/1/3/2/"), at("/list/1/2/1/3/")));
    EXPECT_FALSE(nests_short_segments(at("/list/1/2/1/3/2/"), at("/list/1/2/1/3/1/")));
    EXPECT_FALSE(nests_short_segments(at("/2011/11/11/1/2/"), at("/2011/11/11/1/")));
    EXPECT_FALSE(nests_short_segments(at("/en/us/a/b/c/"), at("/en/us/a/b/")));
}

TEST(Date, IsToldFromOtherNumbersAndFromAnArticle) {
    for (const auto* target :
         {"/2031/05/", "/x/2026-11-02", "/events?month=3&year=2040", "/day/20270101",
          "/calendar/2001/5/list", "/e?on=2031-05&v=by-day"}) {
        EXPECT_TRUE(is_dated(at(target))) << target;
    }
    for (const auto* target : {"/book/2050/11", "/item/20500101", "/calendar",
                               "/agenda/2031/05/meeting-3", "/2031-05-17-spring-fair"}) {
        EXPECT_FALSE(is_dated(at(target))) << target;
    }
}

TEST(CalendarStep, GoesOutwardsBackwardsOrTowardsToday) {
    const auto step = [](const std::string& from, const std::string& to) {
        return calendar_step(at(to), at(from),
                             std::chrono::sys_days(std::chrono::year(2026) / 6 / 15));
    };
    EXPECT_EQ(step("/2031/05/", "/2031/06/"), CalendarStep::outwards);
    EXPECT_EQ(step("/calendar/1850/5", "/calendar/1850/4"), CalendarStep::outwards);
    EXPECT_EQ(step("/diary/1850/05", "/diary/1850/04"), CalendarStep::backwards);
    EXPECT_EQ(step("/calendar/2001/5", "/calendar/2001/4"), CalendarStep::backwards);
    EXPECT_EQ(step("/calendar/2001/5", "/calendar/2001/6"), CalendarStep::none);
    EXPECT_EQ(step("/calendar/2001/5", "/calendar/2001/5/17"), CalendarStep::backwards);
    EXPECT_EQ(step("/blog/2001/05", "/blog/2001/05/17"), CalendarStep::none);
    EXPECT_EQ(step("/", "/2031/06/"), CalendarStep::none);
}

}  // namespace
}  // namespace amble::traps
