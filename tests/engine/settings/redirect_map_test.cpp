#include "engine/settings/redirect_map.hpp"

#include <gmock/gmock.h>

namespace amble {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::vector<std::string> pairs_in(const RedirectMap& map) {
    const Url site = Url::parse("http://shop.example/en/").value();
    std::vector<std::string> pairs;
    pairs.reserve(map.rows.size());
    for (const RedirectMap::Row& row : map.rows) {
        pairs.push_back(row.old_address.on(site).href() + " " +
                        (row.new_address ? row.new_address->on(site).href() : ""));
    }
    return pairs;
}

TEST(RedirectMap, ReadsASheetAsPeopleSaveIt) {
    for (const std::string_view sheet : {
             "/a,https://new.example/b",
             "\xEF\xBB\xBFOld URL;New URL\r\n\r\n;\r\n/a;https://new.example/b\r\n",
             "From old to new,,\n#,Target,Source\n1, https://new.example/b , shop.example/a\n",
             "Note\tFrom\tTo\n\"two\nlines\"\t/a\thttps://new.example/b#top\n",
             "Old,Image,Redirect to\n/a,/a.png,https://new.example/b\n/a,,https://new.example/b\n",
             "# Moved in May\nRedirect 301  /a  https://new.example/b\n",
             "/a -> https://user:secret@new.example/b\n",
         }) {
        const RedirectMap map = or_throw(parse_redirect_map(sheet, "map.csv"));
        EXPECT_THAT(pairs_in(map), ElementsAre("http://shop.example/a https://new.example/b"))
            << sheet;
        EXPECT_THAT(map.warnings, IsEmpty()) << sheet;
    }
}

TEST(RedirectMap, ReportsABadRowByItsNumber) {
    const RedirectMap map = or_throw(parse_redirect_map(
        "old,new\nabout.html,/a\n\n/b,/c\n/b,/d\n/e\n/blog/*,/news\n", "map.csv"));
    EXPECT_THAT(pairs_in(map), ElementsAre("http://shop.example/b http://shop.example/c",
                                           "http://shop.example/e "));
    EXPECT_THAT(map.warnings, ElementsAre(StartsWith("map.csv:2: the old address \"about.html\""),
                                          StartsWith("map.csv:5: row 4 sends"),
                                          StartsWith("map.csv:6: there is no new address"),
                                          StartsWith("map.csv:7: ")));
}

TEST(RedirectMap, NeedsTwoColumns) {
    for (const char* sheet : {"", "old,new\n", "/a\n/b\n"}) {
        EXPECT_THAT(parse_redirect_map(sheet, "map.csv").error().cause, HasSubstr("two columns"));
    }
}

}  // namespace
}  // namespace amble
