// What a watch may count on from its store, whichever it is.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cluster/worker/contract/either_store.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

class WatchStore : public EitherStore {
protected:
    WatchStore() {
        list({{"/a", 1}, {"/b", 1}});
        write_page("/a", "The first words.");
        write_page("/b", "Other words.");
    }

    Finished visit(const Arguments& flags = {}, int status = 0) {
        Arguments arguments{"watch", site.url("/"), "--delay", "0"};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        site.forget_hits();
        return run(arguments, status);
    }

    /// Paths, with the day of their last change.
    void list(const std::map<std::string, int>& pages) {
        std::string xml = "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>";
        for (const auto& [path, day] : pages) {
            xml += fmt::format("<url><loc>{}</loc><lastmod>2020-01-{:02}</lastmod></url>",
                               site.url(path), day);
        }
        serve("/sitemap.xml", {.body = xml + "</urlset>", .type = "application/xml"});
    }
    void write_page(const std::string& path, std::string_view text) {
        serve(path, {.body = fmt::format("<title>Page</title><p>{}", text)});
    }
    void serve(const std::string& path, Response response) {
        const std::string tag = fmt::format("\"{}\"", std::hash<std::string>()(response.body));
        response.headers.emplace_back("ETag", tag);
        site.handle(path, [=](const Hit& hit) {
            return hit.header("If-None-Match") == tag ? Response{.status = 304} : response;
        });
    }

    Site site;
};
INSTANTIATE_TEST_SUITE_P(Both, WatchStore, both_stores(), name_of_store);

TEST_P(WatchStore, ComparesWithTheLastVisitsCopies) {
    using testing::HasSubstr;
    visit();
    EXPECT_THAT(rows("changes"), testing::IsEmpty());

    list({{"/a", 2}, {"/c", 2}});
    write_page("/a", "The second words.");
    write_page("/c", "New words.");
    const Json digest = Json::parse(visit({"--json", "--fail-on", "change"}, 1).out);
    EXPECT_THAT(digest.dump(), HasSubstr("The second words."));

    const Rows changes = rows("changes");
    EXPECT_THAT(column(changes, "kind"),
                testing::UnorderedElementsAre("changed", "added", "removed"));
    const Json changed = row_where(changes, "kind", "changed");
    EXPECT_EQ(changed["visit"], 2);
    EXPECT_THAT(changed["diff"].get<std::string>(),
                testing::AllOf(HasSubstr("-The first words."), HasSubstr("+The second words.")));
}

TEST_P(WatchStore, AsksOnlyForWhatMayHaveChanged) {
    visit();
    visit();
    EXPECT_THAT(site.pages(), testing::ElementsAre("/sitemap.xml"));
    EXPECT_EQ(rows("requests").back()["status"], 304);

    list({{"/a", 2}, {"/b", 1}});
    visit();
    EXPECT_THAT(site.pages(), testing::ElementsAre("/sitemap.xml", "/a"));
    EXPECT_EQ(rows("requests").back()["status"], 304);
    EXPECT_THAT(rows("changes", {"--all"}), testing::IsEmpty());
    EXPECT_EQ(page_at(site.url("/a"))["content_type"], "text/html");
    EXPECT_EQ(rows("pages").size(), 2);
}

TEST_P(WatchStore, KeepsToMaxPages) {
    EXPECT_THAT(visit({"--max-pages", "1"}).err, testing::HasSubstr("--max-pages"));
    EXPECT_EQ(rows("pages").size(), 1);
    visit({"--max-pages", "1"});
    EXPECT_THAT(site.pages(), testing::ElementsAre("/sitemap.xml", "/b"));
    visit();
    EXPECT_EQ(rows("pages").size(), 2);
    EXPECT_THAT(rows("changes", {"--all"}), testing::IsEmpty());
}

TEST_P(WatchStore, RanksByWhatPagesShareAndKeepsAMessageForAChannelThatARunLacks) {
    const auto publish = [&](int day, std::string_view banner) {
        list({{"/a", day}, {"/b", day}});
        for (const char* path : {"/a", "/b"}) {
            write_page(path,
                       fmt::format("{}<main><h1>On {}</h1><p>{:x>300}</main>", banner, path, ""));
        }
    };
    Site hook({{"/", {.status = 200}}});
    publish(1, "Summer");
    visit({"--webhook", hook.url("/")});
    publish(2, "Winter");
    visit({"--fail-on", "change"});
    EXPECT_THAT(column(rows("changes"), "weight"), testing::ElementsAre("minor", "minor"));
    list({{"/a", 2}});
    visit();
    visit({"--webhook", hook.url("/")});
    ASSERT_EQ(hook.hits().size(), 1);
    EXPECT_THAT(hook.hits().front().body, testing::HasSubstr("1 removed"));
}

TEST_P(WatchStore, KeepsAMessageUntilItIsDeliveredAndSendsItOnce) {
    Site hook({{"/", {.status = 400}}});
    const Arguments flags{"--webhook", hook.url("/")};
    visit(flags);
    list({{"/a", 2}, {"/b", 1}});
    write_page("/a", "The second words.");
    EXPECT_THAT(visit(flags).err, testing::HasSubstr("the outbox keeps 1 message"));

    hook.route("/", {});
    hook.forget_hits();
    visit(flags);
    visit(flags);
    ASSERT_EQ(hook.hits().size(), 1);
    EXPECT_THAT(hook.hits().front().body, testing::HasSubstr(site.url("/a")));
}

TEST_P(WatchStore, ASiteThatIsDownFailsTheVisitAndLosesNothing) {
    visit();
    site.route("/robots.txt", {.status = 500});
    EXPECT_THAT(visit({}, 3).err, testing::HasSubstr("no site could be watched"));

    site.route("/robots.txt", plain(""));
    list({{"/a", 2}, {"/b", 1}});
    write_page("/a", "The second words.");
    visit();
    EXPECT_THAT(column(rows("changes"), "kind"), testing::ElementsAre("changed"));
}

}  // namespace
}  // namespace amble::test
