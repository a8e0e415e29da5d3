#include "cluster/read/moved_crawl.hpp"

namespace amble::test {
namespace {

class MovedWatch : public MovedCrawl {
protected:
    void publish(int price, int day) {
        site.route("/price",
                   {fmt::format("<title>Prices</title><p>It costs {} pounds a day", price)});
        site.route("/sitemap.xml",
                   {.body = fmt::format(
                        "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>"
                        "<url><loc>{}</loc><lastmod>2020-01-0{}</lastmod></url>"
                        "<url><loc>{}</loc><lastmod>2020-01-01</lastmod></url>"
                        "<url><loc>{}</loc></url></urlset>",
                        site.url("/price"), day, site.url("/deeper"), site.url("/docs/secret")),
                    .type = "application/xml"});
    }

    Json visit(const Amble& worker, Arguments flags = {}) const {
        flags.insert(flags.begin(), {"watch", site.url("/"), "--delay", "10ms", "--json"});
        const Finished done = worker.run(flags);
        EXPECT_LE(done.status, 1) << done.err;
        return Json::parse(done.out);
    }
};

TEST_F(MovedWatch, AnotherMachineComparesWithTheCopiesThatWereMoved) {
    publish(12, 1);
    visit(amble);
    publish(13, 2);
    visit(amble);
    const Rows changes = amble.rows("changes");
    ASSERT_EQ(changes.size(), 1);
    const auto why = [](const Finished& done) {
        return Json::parse(done.out)["requests"].at(0)["because"];
    };
    const Json because = why(amble.run({"why", site.url("/price"), "--json"}));
    const std::string verdict = amble.expect(0, {"verify", "--json"}).out;
    move();
    EXPECT_EQ(shared_rows("changes"), changes);
    EXPECT_EQ(why(on_cluster({"why", site.url("/price"), "--json"})), because);
    EXPECT_EQ(on_cluster({"verify", "--json"}).out, verdict);

    publish(14, 3);
    site.forget_hits();
    visit(elsewhere, {"--cluster", postgres.url()});
    EXPECT_THAT(site.hits_to("/deeper"), IsEmpty());
    const Json latest = row_where(shared_rows("changes"), "visit", 3);
    EXPECT_THAT(latest["diff"].get<std::string>(),
                AllOf(HasSubstr("-It costs 13"), HasSubstr("+It costs 14")));

    publish(15, 4);
    visit(amble, {"--cluster", postgres.url()});
    EXPECT_THAT(column(parse_json_lines(on_cluster({"export", "changes", "--all"}).out), "visit"),
                ElementsAre(2, 3, 4));
    EXPECT_EQ(on_cluster({"verify"}).status, 0);
}

}  // namespace
}  // namespace amble::test
