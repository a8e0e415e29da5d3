// Audits with a real Chromium. Starting one is slow, so each test looks at several things.

#include "jobs/audit/auditing.hpp"

namespace amble::test {
namespace {

class Rendered : public Auditing {
protected:
    /// With time enough for a loaded machine.
    Finished render_patiently(Arguments flags = {}) const {
        flags.insert(flags.end(), {"--timeout", "2m"});
        return render(std::move(flags));
    }
};

TEST_F(Rendered, AnAppIsJudgedAsItsScriptsLeaveIt) {
    const Response shell{"<title>Loading</title><script src=/app.js defer></script><body>"};
    site.route("/", shell);
    site.route("/shop", shell);
    site.route("/name.txt", plain("Seeds"));
    site.route("/app.js", file("text/javascript", R"(
        fetch('/name.txt').then(reply => reply.text()).then(name => {
            document.title = name + location.pathname;
            document.body.innerHTML = '<b class=price>2.50</b><a href=/shop>Shop</a><img src=/x.png>';
        });)"));
    render_patiently({"--screenshots", "--extract", "price=.price"});

    for (const char* path : {"/", "/shop", "/app.js", "/name.txt", "/x.png"}) {
        EXPECT_THAT(site.hits_to(path), SizeIs(1)) << path;
    }
    EXPECT_EQ(page_row("/shop")["title"], "Seeds/shop");
    EXPECT_EQ(page_row("/shop")["price"], Json({"2.50"}));
    EXPECT_THAT(found("render-only-links"), ElementsAre("/"));
    EXPECT_THAT(found("resource-broken"), ElementsAre("/", "/shop"));
    EXPECT_THAT(found("title-duplicate"), IsEmpty());

    const Json kept = row_where(amble.rows("renderings"), "url", site.url("/"));
    EXPECT_EQ(kept["raw_html"], shell.body);
    EXPECT_THAT(kept["rendered_html"].get<std::string>(), HasSubstr("<title>Seeds/</title>"));
    EXPECT_THAT(or_throw(read_file(amble.workspace() / kept["screenshot"].get<std::string>())),
                testing::StartsWith("\x89PNG"));
}

TEST_F(Rendered, DataThatMayNotBeStoredIsFetchedForEachPage) {
    const Response asks{R"(<body><script>
        fetch('/token').then(() => document.body.innerHTML = '<a href=/b>B</a>')</script>)"};
    site.route("/", asks);
    site.route("/b", asks);
    site.route("/token",
               {.body = "1",
                .type = "text/plain",
                .headers = {{"Cache-Control", "private"}, {"Cache-Control", "no-store"}}});
    render_patiently();
    EXPECT_THAT(site.hits_to("/token"), SizeIs(2));
}

TEST_F(Rendered, ScriptsKeepTheRulesAndCountNoVisit) {
    const Site barred;
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /closed"));
    site.route("/", {"<script src=" + barred.url("/a.js") + R"(></script>
        <iframe name=sink></iframe><form method=post action=/send target=sink></form>
        <script>
            fetch('/closed/data');
            fetch('/graphql', {method: 'POST', body: '{shop}'});
            navigator.sendBeacon('/visit');
            navigator.sendBeacon('/wanted');
            document.forms[0].submit();
        </script>)"});
    site.route("/graphql", plain("{}"));
    site.route("/wanted", plain(""));
    render_patiently({"--allow-request", "/wanted$", "--name", "Checker"});

    for (const char* path : {"/closed/data", "/visit", "/send", "/favicon.ico"}) {
        EXPECT_THAT(site.hits_to(path), IsEmpty()) << path;
    }
    EXPECT_THAT(barred.hits(), IsEmpty());
    EXPECT_THAT(methods_of(site.hits_to("/wanted")), ElementsAre("POST"));
    const Hit query = site.hits_to("/graphql").at(0);
    EXPECT_EQ(query.body, "{shop}");
    EXPECT_THAT(query.header("User-Agent").value_or(""), testing::StartsWith("Checker/"));
    EXPECT_THAT(found("render-script-error"), IsEmpty());
    EXPECT_EQ(amble.rows("requests").size(), site.hits().size());
}

TEST_F(Rendered, OtherHostsGiveScriptsAndNeitherImagesNorSecrets) {
    const Site cdn({{"/a.js", file("text/javascript", "document.title = 'From afar'")}});
    site.route(
        "/", {"<script src=" + cdn.url("/a.js") + "></script><img src=" + cdn.url("/a.png") + ">"});
    render_patiently({"--allow-net", "127.0.0.0/8", "--basic-auth", "me:secret"});
    EXPECT_THAT(cdn.paths(), ElementsAre("/robots.txt", "/a.js"));
    EXPECT_EQ(cdn.hits().back().header("Authorization"), std::nullopt);
    EXPECT_EQ(page_row("/")["title"], "From afar");
}

TEST_F(Rendered, TheBrowsersRequestsKeepTheGapAndPassTheFileCap) {
    site.route("/", {"<img src=/a.svg><img src=/b.svg><img src=/c.svg>"});
    site.route("*", image());
    render_patiently({"--delay", "100ms", "--max-assets", "1"});
    EXPECT_GE(shortest_gap(site.hits()), 100ms);
    EXPECT_THAT(amble.rows("assets"), SizeIs(3));
}

TEST_F(Rendered, AnEndlessScriptCostsItsPageOnlyTheRendering) {
    site.route("/", {"<a href=/after>After</a><script>for (;;);</script>"});
    site.route("/after", plain("Text, which needs no tab"));
    EXPECT_THAT(render({"--timeout", "3s"}).err, HasSubstr("could not be rendered"));
    EXPECT_THAT(site.hits_to("/after"), SizeIs(1));
    EXPECT_THAT(found("title-missing"), ElementsAre("/"));
}

TEST_F(Rendered, WithoutABrowserItSaysWhatToDo) {
    amble.set_variable("PATH", amble.folder());
    const std::string message = render({}, 2).err;
    EXPECT_THAT(message, HasSubstr("apt install chromium"));
    EXPECT_THAT(message, HasSubstr("--no-render"));
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_F(Rendered, ABrowserThatDoesNotStartEndsTheAudit) {
    site.route("/", page({"/a"}));
    EXPECT_THAT(render({"--browser", "/bin/false"}, 3).err, HasSubstr("did not start"));
    EXPECT_THAT(report(), HasSubstr("could not be completed"));
}

TEST_F(Rendered, ThePageIsAsAVisitorWithScriptsHasIt) {
    site.route("/", {"<title>Shop</title><noscript>Turn scripts on</noscript><p>Seeds"
                     "<noscript><p>Or call us</noscript><script src=/moved.js></script>"});
    site.route("/moved.js", redirect("/caf\xe9.js"));
    site.route("/caf%E9.js", {.raw = "HTTP/1.1 200 OK\r\nContent-Type: text/javascript;\r\n"
                                     " charset=koi8-r\r\n\r\ndocument.write(' \xc4\xc1')"});
    render_patiently();
    const Json row = row_where(amble.rows("pages", {"--with-text"}), "url", site.url("/"));
    EXPECT_EQ(row["text"], "Seeds да");
    EXPECT_THAT(found("resource-broken"), IsEmpty());
}

}  // namespace
}  // namespace amble::test
