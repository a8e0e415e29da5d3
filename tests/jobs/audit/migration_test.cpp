// Redirect maps, and `amble compare`.

#include "base/text.hpp"
#include "jobs/audit/auditing.hpp"

namespace amble::test {
namespace {

using Migration = Auditing;

TEST_F(Migration, EachOldUrlIsFollowedToItsEndOnAnyHostAndPastTheCap) {
    const Site moved({{"/a", page({"/never"})}, {"/hop", redirect("/a")}});
    site.route("/", page({"/2"}));
    site.route("/1", redirect(moved.url("/lost")));
    site.route("/2", redirect(moved.url("/hop")));
    site.route("/3", redirect("/"));
    site.route("/4", redirect("/4"));
    amble.write("map.csv", "New;Old\n" + moved.url("/lost") + ";/1\n" + moved.url("/a") +
                               ";/2\n/other;/3\n/;/4\n/;oops\n");
    const Finished done =
        audit({"--redirects", "map.csv", "--allow-net", "127.0.0.0/8", "--max-pages", "1"});
    EXPECT_THAT(done.err, HasSubstr("map.csv:6: the old address \"oops\""));

    const auto end_of = [rows = amble.rows("redirects"), this](std::string_view path) {
        const Json row = row_where(rows, "url", site.url(path));
        return Json{row["final_url"], row["final_status"], row["hops"], row["expected"]};
    };
    EXPECT_EQ(end_of("/1"), Json({moved.url("/lost"), 404, 1, moved.url("/lost")}));
    EXPECT_EQ(end_of("/2"), Json({moved.url("/a"), 200, 2, moved.url("/a")}));
    EXPECT_EQ(end_of("/3"), Json({site.url("/"), 200, 1, site.url("/other")}));
    EXPECT_EQ(end_of("/4")[0], nullptr);
    EXPECT_THAT(found("redirect-broken"), ElementsAre("/1"));
    EXPECT_THAT(found("redirect-unexpected"), Contains("/3"));
    EXPECT_THAT(moved.hits_to("/never"), IsEmpty());
}

TEST_F(Migration, AListedUrlThatCannotBeFollowedIsNamed) {
    const Site moved;
    site.route("/1", redirect(moved.url("/lost")));
    amble.write("list.txt", "/1\n");
    EXPECT_THAT(audit({"--urls", "list.txt"}).err, HasSubstr("1 listed URL could not be followed"));
    audit({"--allow-net", "127.0.0.0/8"});
    EXPECT_THAT(found("redirect-broken"), ElementsAre("/1"));
}

class Comparing : public Auditing {
protected:
    static void build(Site& host, std::string_view title) {
        host.route("/", {"<link rel=canonical href=/><a href=/a>A</a> <a href=/b>B</a>"});
        host.route("/a", {"<title>" + std::string(title) + "</title>"});
        host.route("/b", redirect("/a"));
    }

    /// Each as its path, its field, and its two values.
    static Strings changes(const std::string& out) {
        Strings lines;
        for (const std::string_view line : split(out, "\n")) {
            const Json row = Json::parse(line);
            lines.push_back(Json{row["path"], row["field"], row["before"], row["after"]}.dump());
        }
        return lines;
    }
};

TEST_F(Comparing, TwoSitesAreMatchedByPath) {
    Site staging;
    build(site, "Bread");
    build(staging, "=1 &lt;b>");
    staging.route("/a", {"<title>=1 &lt;b></title><a href=/new></a>"});
    amble.call({"audit", site.url("/"), "--no-render", "--dir", "live"});
    amble.call({"audit", staging.url("/"), "--no-render", "--dir", "stage"});
    const auto compared = [this](const std::string& format) {
        return amble.call({"compare", "live", "stage", "--format", format}).out;
    };
    EXPECT_THAT(changes(compared("jsonl")),
                ElementsAre(R"(["/a","title","Bread","=1 <b>"])", R"(["/new","status",null,404])"));
    EXPECT_THAT(compared("text"), HasSubstr("Both audits have 3 pages, of which 1 differs."));
    EXPECT_THAT(compared("csv"), HasSubstr("/a,title,Bread,'=1 <b>"));
    EXPECT_THAT(compared("html"), HasSubstr("=1 &lt;b&gt;"));
    EXPECT_THAT(amble.call({"compare", "live", "nowhere"}).err,
                HasSubstr("nowhere is not a workspace"));
}

TEST_F(Comparing, OneWorkspaceGivesItsLastTwoAuditsAndAnUnreadPageIsNotGone) {
    build(site, "Bread");
    audit();
    EXPECT_THAT(amble.expect(3, {"compare"}).err, HasSubstr("only one audit"));
    build(site, "Rye");
    audit();
    build(site, "Spelt");
    audit();
    EXPECT_THAT(changes(amble.expect(0, {"compare", "--format", "jsonl"}).out),
                ElementsAre(R"(["/a","title","Rye","Spelt"])"));
    audit({"--max-pages", "1"});
    EXPECT_THAT(changes(amble.expect(0, {"compare", "--format", "jsonl"}).out), IsEmpty());
    EXPECT_THAT(amble.expect(0, {"compare"}).out, HasSubstr("2 pages of the first audit"));
}

}  // namespace
}  // namespace amble::test
