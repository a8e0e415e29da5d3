#include "jobs/crawl/archiving.hpp"

namespace amble::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::UnorderedElementsAre;

Response article(std::string_view text, std::string_view menu = "Shop",
                 std::string_view token = "") {
    return {
        fmt::format("<title>T</title><nav>{}</nav><main><h1>News</h1><p>{}</p></main>"
                    "<input type=hidden value='{}'>",
                    menu, text, token)};
}

class ComingBack : public Archiving {
protected:
    /// Each change's path, and its kind and weight.
    std::map<std::string, std::string> changes(Arguments flags = {}) const {
        std::map<std::string, std::string> found;
        for (const Json& row : amble.rows("changes", std::move(flags))) {
            found[row["url"].get<std::string>().substr(site.url().size())] = fmt::format(
                "{} {}", row["kind"].get<std::string>(), row["weight"].get<std::string>());
        }
        return found;
    }
};

TEST_F(ComingBack, ARefreshCountsOnlyWhatWasAddedChangedOrGone) {
    site.route("/", page({"/edit", "/menu", "/token", "/gone", "/moved", "/sick", "/a.pdf"}));
    for (const char* path : {"/edit", "/menu", "/token", "/gone", "/moved", "/sick"}) {
        site.route(path, article(fmt::format("The page {} says that tea is cheap.", path)));
    }
    site.route("/a.pdf", file_of("application/pdf"));
    crawl();
    EXPECT_THAT(changes(), IsEmpty());

    site.route("/edit", article("The page /edit says that tea is costly."));
    site.route("/menu", article("The page /menu says that tea is cheap.", "Store"));
    site.route("/token", article("The page /token says that tea is cheap.", "Shop", "f00"));
    site.route("/gone", {.status = 410});
    site.route("/moved", redirect("/edit"));
    site.route("/sick", {.status = 500});
    site.route("/a.pdf", file_of("application/pdf", "other bytes"));
    site.route("/sitemap.xml", sitemap_of({"/new"}));
    site.route("/new", page());
    EXPECT_EQ(gaps({"--refresh"}), (Gaps{{"failed", 1}}));
    EXPECT_THAT(changes(),
                UnorderedElementsAre(Pair("/edit", "changed major"), Pair("/menu", "changed minor"),
                                     Pair("/gone", "gone major"), Pair("/moved", "moved major"),
                                     Pair("/a.pdf", "changed major"), Pair("/new", "added major")));
    EXPECT_THAT(
        row_where(amble.rows("changes"), "url", site.url("/edit"))["diff"].get<std::string>(),
        HasSubstr("+The page /edit says that tea is costly."));
    EXPECT_EQ(result["changes"],
              Json::parse(R"({"added": 1, "changed": 3, "minor": 1, "gone": 1, "moved": 1})"));
    EXPECT_EQ(result["archived"], 3);
    EXPECT_EQ(result["unchanged"], 2);
    EXPECT_EQ(result["failed"], 1);

    EXPECT_THAT(crawl({"--refresh"}).err,
                HasSubstr("0 added, 0 changed, 0 gone, among those that were read"));
    EXPECT_THAT(changes(), IsEmpty());
    EXPECT_EQ(changes({"--all"}).size(), 6);
}

TEST_F(ComingBack, APageThatIsGoneStaysInThePackageAndTheOldText) {
    site.route("/", page({"/mill"}));
    site.route("/mill", {"<title>Mill</title>The old mill."});
    crawl();
    const Json fetched_at = page_row("/mill")["fetched_at"];
    site.route("/mill", {.status = 404});
    crawl({"--refresh"});
    const Rows listed = parse_json_lines(amble
                                             .shell("\"$AMBLE\" export wacz --dir work.amble > "
                                                    "a.wacz && python3 -m zipfile -e a.wacz a "
                                                    "&& tail -n +2 a/pages/pages.jsonl")
                                             .out);
    EXPECT_EQ(row_where(listed, "url", site.url("/mill"))["title"], "Mill");
    EXPECT_EQ(row_where(listed, "url", site.url("/mill"))["ts"], fetched_at);
    EXPECT_EQ(row_where(amble.rows("text", {"--all"}), "url", site.url("/mill"))["text"],
              "The old mill.");
}

}  // namespace
}  // namespace amble::test
