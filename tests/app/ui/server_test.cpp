// The web app's server, over plain HTTP.

#include <gmock/gmock.h>
#include <httplib.h>

#include "app/ui/running_app.hpp"
#include "engine/store/sqlite.hpp"
#include "jobs/job_type.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::Not;

httplib::Response answer_in(const httplib::Result& result) {
    return result ? *result : throw std::runtime_error("the app does not answer");
}

class Server : public testing::Test {
protected:
    httplib::Response get(const std::string& target, const httplib::Headers& headers = {}) const {
        httplib::Client client(app.origin());
        client.set_read_timeout(1min);
        client.set_url_encode(false);
        return answer_in(client.Get(target, headers));
    }

    httplib::Response post(const std::string& name, const std::string& body,
                           const httplib::Headers& headers) const {
        httplib::Client client(app.origin());
        client.set_read_timeout(1min);
        return answer_in(client.Post("/api/" + name, headers, body, "application/json"));
    }

    httplib::Headers with_token(httplib::Headers headers = {}) const {
        headers.emplace("Authorization", "Bearer " + app.token());
        return headers;
    }

    Json ask(const std::string& name, const Json& input) const {
        return Json::parse(post(name, input.dump(), with_token()).body);
    }

    Json crawl_form(const Json& flags = Json::object()) const {
        return {{"kind", "crawl"},
                {"name", "job"},
                {"sites", Json::array({site.url()})},
                {"flags", flags}};
    }

    static Json flag(const std::string& name, const std::string& value) {
        return Json::object({{name, Json::array({value})}});
    }

    Site site{endless_routes()};
    RunningApp app;
};

TEST_F(Server, ListensOnLoopbackAloneWithANewTokenEachTime) {
    EXPECT_THAT(app.url(), MatchesRegex(R"(http://127\.0\.0\.1:8417/\?token=[0-9a-f]{48})"));
    // In the test's own network, 20E1 is 8417, and 0A a socket that listens.
    EXPECT_EQ(app.amble.shell("awk '$4 == \"0A\" && $2 ~ /:20E1/ { print $2 }' /proc/net/tcp*").out,
              "0100007F:20E1\n");
    const std::string old_token = app.token();
    EXPECT_EQ(app.close().status, 0);
    app.open();
    EXPECT_EQ(get("/?token=" + old_token).status, 401);
    EXPECT_EQ(get("/?token=" + app.token()).status, 200);
}

TEST_F(Server, NothingIsGivenOrDoneWithoutTheToken) {
    const std::string almost = app.token().substr(1);
    for (const std::string& target :
         Arguments{"/", "/?token=", "/?token=" + almost, "/api/jobs", "/report?job=job",
                   "/report?job=job&pass=", "/pages.csv?token=" + app.token()}) {
        EXPECT_EQ(get(target).status, 401) << target;
    }
    const std::string form = crawl_form().dump();
    EXPECT_EQ(post("start", form, {}).status, 401);
    EXPECT_EQ(post("start", form, {{"Authorization", "Bearer " + almost}}).status, 401);
    EXPECT_EQ(post("start?token=" + app.token(), form, {}).status, 401);
    EXPECT_THAT(get("/").body, AllOf(HasSubstr("amble ui"), Not(HasSubstr(app.token()))));
    EXPECT_FALSE(exists(app.workspace("job")));
}

TEST_F(Server, AnotherHostOrOriginIsRefusedEvenWithTheToken) {
    for (const char* host :
         {"rebound.test:8417", "127.0.0.1.test:8417", "127.0.0.1:8418", "127.0.0.1"}) {
        EXPECT_EQ(get("/?token=" + app.token(), {{"Host", host}}).status, 403) << host;
        EXPECT_EQ(post("jobs", "{}", with_token({{"Host", host}})).status, 403) << host;
    }
    for (const char* origin :
         {"http://other.test", "null", "http://127.0.0.1:8418", "https://127.0.0.1:8417"}) {
        const httplib::Response refusal = post("jobs", "{}", with_token({{"Origin", origin}}));
        EXPECT_EQ(refusal.status, 403) << origin;
        EXPECT_FALSE(refusal.has_header("Access-Control-Allow-Origin"));
    }
    EXPECT_EQ(post("jobs", "{}", with_token({{"Origin", app.origin()}})).status, 200);
    EXPECT_EQ(post("jobs", "{}",
                   with_token({{"Host", "localhost:8417"}, {"Origin", "http://localhost:8417"}}))
                  .status,
              200);
}

TEST_F(Server, ThePageSetsNoCookieAndCannotBeFramed) {
    const httplib::Response front = get("/?token=" + app.token(), {{"Range", "bytes=5-99999999"}});
    EXPECT_EQ(front.status, 200);
    EXPECT_THAT(front.body, AllOf(HasSubstr("<!doctype html>"), HasSubstr("</html>")));
    EXPECT_FALSE(front.has_header("Set-Cookie"));
    EXPECT_EQ(front.get_header_value("Referrer-Policy"), "no-referrer");
    EXPECT_THAT(front.get_header_value("Content-Security-Policy"),
                AllOf(HasSubstr("default-src 'none'"), HasSubstr("frame-ancestors 'none'"),
                      Not(HasSubstr("unsafe"))));
}

TEST_F(Server, ALinkOpensItsOwnFileAndNothingElse) {
    for (const char* name : {"my job", "other"}) {
        ASSERT_EQ(app.typed({"crawl", site.url(), "--max-pages=1", "--delay=0"}, name).status, 0);
    }
    const Json job = ask("job", {{"job", "my job"}});
    const std::string link = job.at("report");
    EXPECT_THAT(job.dump(), Not(HasSubstr(app.token())));

    const httplib::Response report = get(link);
    EXPECT_THAT(report.body, HasSubstr(site.address()));
    EXPECT_THAT(report.get_header_value("Content-Security-Policy"),
                AllOf(HasSubstr("sandbox"), Not(HasSubstr("allow-same-origin"))));
    const std::string pass = link.substr(link.find("&pass="));
    EXPECT_EQ(get("/report?job=other" + pass).status, 401);
    EXPECT_EQ(get("/pages.csv?job=my%20job" + pass).status, 401);

    for (const Json& download : job.at("downloads")) {
        EXPECT_THAT(get(download.at("link")).get_header_value("Content-Disposition"),
                    HasSubstr("attachment; filename=\"my-job-"));
    }
    EXPECT_EQ(get(row_where(job.at("downloads"), "label", "Pages").at("link")).body,
              app.typed({"export", "pages", "--format=csv"}, "my job").out);
}

TEST_F(Server, ABadRequestIsExplainedAndChangesNothing) {
    const auto form_with = [this](const char* field, const Json& value) {
        Json form = crawl_form();
        form[field] = value;
        return form;
    };
    for (const auto& [form, words] : std::vector<std::pair<Json, std::string>>{
             {crawl_form(flag("exec", "true")), "does not offer"},
             {crawl_form(flag("delay", "soon")), "Gap between requests: "},
             {crawl_form(flag("basic-auth", "env:HOME")), "reads no environment variable"},
             {form_with("sites", Json::array({"http://me:pw@a.test/"})), "“User and password”"},
             {crawl_form(flag("name", std::string("a\0b", 3))), "control character"},
             {form_with("kind", "prune"), "is not a job"},
             {form_with("name", "../outside"), "is not a folder's name"},
             {form_with("sites", Json::array({"--help"})), "is not a web address"},
             {form_with("sites", 7), "cannot be read"}}) {
        EXPECT_THAT(ask("start", form).value("error", ""), HasSubstr(words));
    }
    EXPECT_EQ(post("jobs", "{", with_token()).status, 400);
    EXPECT_THAT(ask("job", {{"job", ".."}}).value("error", ""),
                HasSubstr("is not a folder's name"));
    EXPECT_THAT(ask("pages", {{"job", "job"}}).value("error", ""), HasSubstr("there is no job"));
    EXPECT_TRUE(is_empty(app.amble.workspace()));
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_F(Server, EachJobsFieldsComeFromItsOptions) {
    // They run a program, open a network, name the user's keys, or speak to a script.
    constexpr auto terminal_only = std::to_array<std::string_view>(
        {"exec", "browser", "config", "proxy", "resolve", "dns-server", "allow-net", "ca-file",
         "metrics", "sign-key", "signature-form", "start", "dir", "forget", "json", "quiet",
         "fail-on", "only-new", "send-test"});
    const Json fields = ask("form", Json::object()).at("fields");
    for (const JobType* job : job_types()) {
        const std::vector<Json> offered = column(fields.at(std::string(job->name)), "flag");
        for (const Option* option : options_in(job->options)) {
            const bool is_for_terminals = std::ranges::count(terminal_only, option->name) > 0 ||
                                          (job->name == "audit" && option->name == "render") ||
                                          (job->name == "watch" && option->name == "max-depth");
            EXPECT_EQ(std::ranges::count(offered, Json(option->name)), is_for_terminals ? 0 : 1)
                << job->name << " --" << option->name;
        }
    }
    EXPECT_EQ(row_where(fields.at("crawl"), "flag", "timeout")["example"], "20s");
    EXPECT_EQ(row_where(fields.at("audit"), "flag", "max-pages")["example"], "500");
    EXPECT_EQ(row_where(fields.at("crawl"), "flag", "profile")["choices"][1][0], "own");
    EXPECT_EQ(row_where(fields.at("crawl"), "flag", "window")["type"], "lines");
}

TEST_F(Server, GoingOnKeepsWhatIsRememberedAndForgetsWhatWasEmptied) {
    ASSERT_EQ(app.typed({"crawl", site.url(), "--delay=0", "--max-pages=1", "--pages-only",
                         "--include-url=/", "--resolve=a.test=127.0.0.1"},
                        "job")
                  .status,
              0);
    const Json last = ask("form", {{"job", "job"}});
    EXPECT_EQ(last["flags"]["pages-only"], Json::array({"true"}));
    EXPECT_EQ(last["left_out"], Json::array({"--resolve='a.test=127.0.0.1'"}));
    const Json plan = ask("plan", crawl_form({{"pages-only", Json::array()}}));
    EXPECT_EQ(plan["remembered"], Json::array({"--include-url=/"}));
    EXPECT_THAT(plan.value("command", ""), HasSubstr("--forget=pages-only"));
}

TEST_F(Server, AJobThatCannotBeginSaysWhy) {
    ask("exclude", {{"host", site.address()}});
    const Json started = ask("start", crawl_form());
    std::string reason = started.value("error", "");
    wait_until([&] {
        return !reason.empty() || !(reason = ask("job", {{"job", "job"}}).at("failure")).empty();
    });
    EXPECT_THAT(reason, HasSubstr("excluded"));
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_F(Server, AJobOutlivesTheAppAndTheNextAppCanSteerIt) {
    ASSERT_EQ(ask("start", crawl_form(flag("delay", "100ms"))), (Json{{"name", "job"}}));
    EXPECT_THAT(ask("start", crawl_form()).value("error", ""), HasSubstr("running already"));
    const int pid = ask("job", {{"job", "job"}}).at("status").at("pid");
    EXPECT_EQ(getsid(pid), pid);  // So a closed terminal does not reach it.

    ASSERT_EQ(app.close().status, 0);
    site.forget_hits();
    wait_until([&] { return site.hits().size() >= 2; });
    app.open();

    EXPECT_EQ(app.origin(), "http://127.0.0.1:8417");  // The job holds none of the app's sockets.
    EXPECT_EQ(ask("steer", {{"job", "job"}, {"verb", "stop"}}).at("state"), "stopped");
}

TEST_F(Server, ARunningJobIsNeverRemoved) {
    ask("start", crawl_form());
    EXPECT_THAT(ask("remove", {{"job", "job"}}).value("error", ""), HasSubstr("is running"));
    EXPECT_EQ(app.state_of("job"), "running");
}

TEST_F(Server, NoSecretComesBack) {
    app.amble.write(app.amble.config_folder() / "config.toml", "header = 'X-A: from-the-file'");
    ask("start", crawl_form({{"basic-auth", {"me:typed-in"}}, {"max-pages", {"1"}}}));
    const Json form = ask("form", {{"job", "job"}});
    EXPECT_EQ(form["kept"], Json::array({"basic-auth"}));
    EXPECT_THAT(form.dump(), AllOf(Not(HasSubstr("from-the-file")), Not(HasSubstr("typed-in"))));
}

TEST_F(Server, ADamagedWorkspaceDoesNotHideTheOthers) {
    app.typed({"crawl", site.url(), "--max-pages=1", "--delay=0"}, "good");
    app.amble.write(app.workspace("bad") / "amble.sqlite", "not a database");
    app.typed({"crawl", site.url(), "--max-pages=1", "--delay=0"}, "unbegun");
    sql::Database(app.workspace("unbegun") / "amble.sqlite", sql::Database::Access::create)
        .run("DELETE FROM facts");
    const Json list = ask("jobs", Json::object());
    EXPECT_EQ(Json(column(list.at("jobs"), "name")), Json::array({"good"}));
    EXPECT_EQ(Json(column(list.at("unreadable"), "name")), Json::array({"bad", "unbegun"}));
}

TEST_F(Server, BadUsageIsRefused) {
    EXPECT_EQ(app.amble.call({"ui", "--port", "http"}).status, 2);
    EXPECT_EQ(app.amble.call({"ui", "--dir", app.amble.write("file", "")}).status, 2);
    EXPECT_EQ(app.amble.call({"ui", "--port", "8417"}).status, 3);
}

TEST_F(Server, APageWhoseRevisitFailedShowsItsGoodCopy) {
    site.route("/", {.body = "<title>Whales</title><p>narwhal"});
    app.typed({"crawl", site.url("/"), "--delay", "0"}, "job");
    site.route("/", {.body = "<title>Sorry</title><p>down", .status = 500});
    app.typed({"crawl", site.url("/"), "--delay", "0", "--refresh"}, "job");
    const Json shown = ask("page", {{"job", "job"}, {"url", site.url("/")}});
    EXPECT_EQ(shown["status"], 500);
    EXPECT_EQ(shown["title"], "Whales");
    EXPECT_THAT(shown["outline"].dump(), HasSubstr("narwhal"));
    EXPECT_GT(shown["failed_at"], shown["fetched_at"]);
}

TEST_F(Server, TheFilterOfPagesIgnoresCaseInAnyScriptAndHasNoWildcards) {
    site.route("/", {.body = "<title>Émile [Ωμέγα] 100%</title>"});
    app.typed({"crawl", site.url("/"), "--delay", "0"}, "job");
    const auto matches = [this](const char* filter) {
        return ask("pages", {{"job", "job"}, {"filter", filter}})["rows"].size();
    };
    for (const char* filter : {"", "éMILE", "[ωΜΈΓΑ] 1", "HTTP:"}) {
        EXPECT_EQ(matches(filter), 1) << filter;
    }
    for (const char* filter : {"é*e", "é?ile", "[a-z]"}) {
        EXPECT_EQ(matches(filter), 0) << filter;
    }
}

}  // namespace
}  // namespace amble::test
