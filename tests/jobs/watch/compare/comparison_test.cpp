#include "jobs/watch/compare/comparison.hpp"

#include <gmock/gmock.h>

#include "formats/document/samples.hpp"
#include "support/repeated.hpp"

namespace amble::watch {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Comparison between(std::string_view before, std::string_view after,
                   std::string_view type = "text/html") {
    return compare({before, type}, {after, type}, Url::parse("https://a.example/p").value(), {});
}

/// "major", "minor", "stand-in" or "none".
std::string_view verdict(std::string_view before, std::string_view after,
                         std::string_view type = "text/html") {
    const Comparison result = between(before, after, type);
    if (result.stand_in) {
        return "stand-in";
    }
    return result.differs ? name_of(result.evidence.weight()) : "none";
}

/// For a page in which "%" stands for what differs.
std::string_view verdict_on(std::string_view page, std::string_view before,
                            std::string_view after) {
    const auto with = [&](std::string_view part) {
        return std::string(page).replace(page.find('%'), 1, part);
    };
    return verdict(with(before), with(after));
}

std::string story() {
    return "<h1>Opening hours</h1><p>" + repeated("We bake at dawn, and sell until noon. ", 12) +
           "</p>";
}

std::string plan_card(std::string_view name, std::string_view price) {
    return std::string("<div class=plan><div>").append(name).append("</div><div>").append(price) +
           "</div></div>";
}

TEST(Weight, TheTemplateIsMinor) {
    for (const char* part :
         {"<nav><a href=/>%</a></nav>", "<footer>%</footer>", "<div role=dialog>%</div>",
          "<aside><h2>Recent</h2><a href=/x>The post that is called %</a></aside>",
          "<div class=related-posts><a href=/x>%</a></div>",
          "<select name=language><option>%</select>",
          "<h2>You may also like</h2><ul><li><a href=/x>%</a></ul>"}) {
        EXPECT_EQ(verdict_on("<main>" + story() + "</main>" + part, "Tea", "Cake"), "minor")
            << part;
    }
}

TEST(Weight, WhatOnlyLooksLikeTemplateIsMajor) {
    for (const char* part :
         {"<main><div class='plan popular'>% seats</div></main>", "<aside><p>Only % left</aside>",
          "<div class=menu><p>Soup for %</div>", "<main><button>Buy %</button></main>",
          "<article><footer>Ends on May %</footer></article>"}) {
        EXPECT_EQ(verdict_on(story() + part, "4", "5"), "major") << part;
    }
    EXPECT_EQ(verdict_on("<header><h1>Pro</h1><p>For % people</header><p>Text", "4", "5"), "major");
}

TEST(Weight, TimesAndStyleAreMinorAndDatesAndNamesAreNot) {
    const std::string page = story() + "<p>%";
    EXPECT_EQ(verdict_on(page, "Posted 3 days ago", "Posted a week ago"), "minor");
    EXPECT_EQ(verdict_on(page, "Updated this week", "Updated last month"), "minor");
    EXPECT_EQ(verdict_on(page, "3 out of 4 found this helpful", "4 out of 6 found this helpful"),
              "minor");
    EXPECT_EQ(verdict_on(page, "Since May 1, 2025", "Since 1 May 2025"), "minor");
    EXPECT_EQ(verdict_on(page, "One line<br>and more", "One<br>line and more"), "minor");
    EXPECT_EQ(verdict_on(page, "Ships in 3 days", "Ships in 5 days"), "major");
    EXPECT_EQ(verdict_on(page, "Since May 1, 2025", "Since May 2, 2025"), "major");
    EXPECT_EQ(verdict_on(page, "Sun Rise Ltd", "SunRise Ltd"), "major");
}

TEST(Weight, AnotherOrderIsMinorOnlyIfEachLineMeansTheSame) {
    const std::string free = plan_card("Free", "0");
    const std::string pro = plan_card("Pro", "49");
    EXPECT_EQ(verdict(free + pro, pro + free), "minor");
    EXPECT_EQ(verdict(free + pro, plan_card("Free", "49") + plan_card("Pro", "0")), "major");
    EXPECT_EQ(verdict(free + pro, plan_card("Pro", "0") + plan_card("Free", "49")), "major");
    EXPECT_EQ(verdict("<ul><li>Tea<li>Jam<li>Rye</ul>", "<ul><li>Rye<li>Tea<li>Jam</ul>"), "minor");
    EXPECT_EQ(verdict("<ol><li>Tea<li>Jam<li>Rye</ol>", "<ol><li>Rye<li>Tea<li>Jam</ol>"), "major");
    EXPECT_EQ(verdict("<h2>Allowed</h2><ul><li>Cats<li>Dogs</ul><h2>Banned</h2><ul><li>Rats</ul>",
                      "<h2>Allowed</h2><ul><li>Cats</ul><h2>Banned</h2><ul><li>Rats<li>Dogs</ul>"),
              "major");
}

TEST(Weight, JsonGoesByItsValues) {
    const std::string_view type = "application/json";
    EXPECT_EQ(verdict(R"({"a":1,"b":{"c":2,"d":3}})", R"({"b": {"d":3,"c":2}, "a":1})", type),
              "minor");
    EXPECT_EQ(verdict(R"([{"a":1},{"a":2}])", R"([{"a":2},{"a":1}])", type), "major");
    EXPECT_EQ(verdict("[[1,2],[3]]", "[[1],[2,3]]", type), "major");
    EXPECT_THAT(
        between(R"([{"name":"Pro","price":49}])", R"([{"name":"Pro","price":59}])", type).diff,
        AllOf(HasSubstr("@@ [].name: \"Pro\"\n"), HasSubstr("-[].price: 49\n+[].price: 59\n")));
    EXPECT_EQ(verdict(std::string(100'000, '['), std::string(100'001, '['), type), "major");
}

TEST(Headings, NameTheCardAndTheColumn) {
    const auto plans = [](std::string_view team) {
        return "<h1>Shop</h1><h2>Plans</h2>" + plan_card("Pro", team.substr(1)) +
               plan_card("Team", team);
    };
    EXPECT_THAT(between(plans("149"), plans("159")).diff,
                AllOf(testing::ContainsRegex("@@ Plans › Pro\n[^@]*-49\n"),
                      testing::ContainsRegex("@@ Plans › Team\n[^@]*-149\n")));
    const std::string table = "<table><tr><th>What<th>Free<th>Pro<tr><td>Seats<td>1<td>";
    EXPECT_THAT(between(table + "5", table + "9").diff, HasSubstr("@@ Pro\n"));
}

TEST(Pictures, CountByWhatTheySay) {
    const std::string row = "<table><tr><td>Export<td>%<td>x</table>";
    EXPECT_EQ(verdict_on(row, "<i class='fa fa-check'></i>", "<i class='fa fa-times'></i>"),
              "major");
    EXPECT_EQ(verdict_on(row, "<svg><path d='M1 1'/></svg>", "<svg><path d='M2 2'/></svg>"),
              "major");
    EXPECT_EQ(verdict_on(row, "<img src=/yes.1a.png>", "<img src=/yes.2b.png>"), "none");
    EXPECT_EQ(verdict_on("<p>Text <img src=%>", "a.png", "b.png"), "none");
    EXPECT_THAT(between("<p>Export <img alt=Included>", "<p>Export <img alt=Extra>").diff,
                HasSubstr("+Export [Extra]\n"));
}

TEST(LinkTargets, CountInTheContentAndWithoutTheirTokens) {
    const std::string page = "<main>" + story() + "<p><a href='%'>List</a></main>";
    EXPECT_EQ(verdict_on(page, "/get?id=1", "/get?id=2"), "major");
    EXPECT_EQ(verdict_on(page, "/a?utm_source=x&_wpnonce=1", "https://www.a.example/a/?_wpnonce=2"),
              "none");
    EXPECT_EQ(verdict_on(page, "/a?v=0e832146-ac55-4ed5-abbb-eb5645aba57c",
                         "/a?v=3562ac1b-8e31-434e-b16d-4d3dbb1953f3"),
              "none");
    EXPECT_EQ(verdict_on(page, "/out?h=AT0xYq-3kLmN_7pQrS-9tUvWxYz12aB",
                         "/out?h=AT2bCd-8eFgH_1iJkL-4mNoPqRs56tU"),
              "none");
    EXPECT_EQ(verdict_on(page, "/go?to=price-list-for-the-year-2025",
                         "/go?to=price-list-for-the-year-2026"),
              "major");
    EXPECT_EQ(verdict_on("<nav><a href=%>Home</a></nav><main>Text</main>", "/a", "/b"), "none");
    EXPECT_THAT(between("<a href=a.pdf>List</a> <a href=/c>Shop</a>",
                        "<a href=b.pdf>List</a> <a href=/c>Shop</a>")
                    .diff,
                AllOf(HasSubstr("+List Shop <https://a.example/b.pdf>\n"), Not(HasSubstr("/c"))));
}

TEST(Documents, AreComparedByTheirText) {
    const auto pdf = [](const std::string& words, std::string_view trailer = "") {
        return document::pdf_of("BT /F 12 Tf 50 700 Td (" + words + ") Tj ET", trailer);
    };
    EXPECT_THAT(between(pdf("In 72 hours"), pdf("In 24 hours"), "application/pdf").diff,
                HasSubstr("-In 72 hours\n+In 24 hours\n"));
    EXPECT_EQ(
        verdict(pdf("Now"), pdf("Now", "/Info<</CreationDate(D:20250202)>>"), "application/pdf"),
        "none");
    EXPECT_THAT(between("a,1\n", "a,2\n", "application/octet-stream").diff,
                HasSubstr("-a,1\n+a,2\n"));
}

TEST(StandIns, AreToldByTheirShape) {
    const std::string menu = "<title>Bakery</title><nav><a href=/>Home</a></nav>";
    for (const std::string& notice : {menu + "<h1>Ei saatavilla</h1><p>Linkki voi olla rikki.",
                                      std::string("<title>Hylätty</title><p>Tunnus 12345"),
                                      menu + "<div id=root></div><script src=app.js></script>"}) {
        EXPECT_EQ(verdict(menu + story(), notice), "stand-in") << notice;
    }
}

TEST(StandIns, AreNotARealPageThatIsShortOrHasShrunk) {
    const std::string list = "<p>" + repeated("We seek a baker for the early shift. ", 12);
    EXPECT_EQ(verdict(story(), "<h1>Opening hours</h1><p>Closed for maintenance."), "major");
    EXPECT_EQ(verdict("<title>Jobs</title>" + list, "<title>Jobs</title><p>None today."), "major");
    EXPECT_EQ(verdict(story(), "<h1>Hours</h1><p>We bake at dawn, and sell until ten."), "major");
    EXPECT_EQ(verdict("<title>A</title><p>Tea is cheap.", "<title>B</title><p>Cake is dear."),
              "major");
}

TEST(Evidence, ReadsBackAsItWasWritten) {
    const Evidence evidence =
        between("<nav>Old</nav>" + story() + "<p>4", "<nav>New</nav>" + story() + "<p>5").evidence;
    EXPECT_EQ(evidence.clues.size(), 4);
    EXPECT_EQ(Evidence::decode(evidence.encode()), evidence);
    EXPECT_EQ(Evidence::decode("").weight(), Weight::major);
    EXPECT_EQ(Evidence::decode("all ?+1").weight(), Weight::major);
}

}  // namespace
}  // namespace amble::watch
