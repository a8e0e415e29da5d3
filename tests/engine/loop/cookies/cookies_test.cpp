// Which cookies each job sends, by what the server saw.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/decompress.hpp"
#include "base/text.hpp"
#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Response setting(Response response, std::string cookie) {
    response.headers.emplace_back("Set-Cookie", std::move(cookie));
    return response;
}

class JobCookies : public testing::Test {
protected:
    Finished run(const std::string& job, Arguments flags = {}, int status = 0) const {
        flags.insert(flags.begin(), {job, site.url("/"), "--delay", "0", "--per-host", "1"});
        return amble.expect(status, std::move(flags));
    }

    std::vector<std::string> sent_to(std::string_view path) const {
        std::vector<std::string> cookies;
        for (const Hit& hit : site.hits_to(path)) {
            cookies.push_back(hit.header("Cookie").value_or(""));
        }
        return cookies;
    }

    std::string line(std::string_view name, std::string_view value, int expires = 0) const {
        return fmt::format("{}\tFALSE\t/\tFALSE\t{}\t{}\t{}\n", site.address(), expires, name,
                           value);
    }

    std::string file(std::string_view lines) const { return amble.write("cookies.txt", lines); }

    /// Every file of the workspace, unpacked.
    std::string stored() const {
        std::string all;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(amble.workspace())) {
            const std::string bytes = entry.is_regular_file() ? or_throw(read_file(entry)) : "";
            all += is_gzip(bytes) ? gunzip(bytes) : bytes;
        }
        return all;
    }

    Site site{{{"*", page()}}};
    Amble amble;
};

TEST_F(JobCookies, InAnAuditACookieLastsThroughItsRedirectsAndNoFurther) {
    site.route("/", setting(page({"/switch"}), "crumb=1"));
    site.route("/switch", setting(redirect("/hop", 302), "lang=de"));
    site.route("/hop", redirect("/de", 302));
    site.route("/de", page({"/next"}));
    run("audit", {"--no-render"});
    EXPECT_THAT(sent_to("/switch"), ElementsAre(""));
    EXPECT_THAT(sent_to("/de"), ElementsAre("lang=de"));
    EXPECT_THAT(sent_to("/next"), ElementsAre(""));
}

TEST_F(JobCookies, ALoginFollowsItsRotationAndIsNeverStored) {
    site.route("/", setting(page({"/a"}), "session=hunter2-renewed; Path=/"));
    site.route("/a", setting(page({"/b"}), "lang=de; Path=/"));
    const std::string cookies = file(line("session", "hunter2-first") + line("lang", "en"));
    const Finished done = run("audit", {"--no-render", "--cookies", cookies});
    EXPECT_THAT(sent_to("/"), ElementsAre(HasSubstr("session=hunter2-first")));
    EXPECT_THAT(sent_to("/b"), ElementsAre(testing::AllOf(HasSubstr("session=hunter2-renewed"),
                                                          HasSubstr("lang=en"))));
    EXPECT_FALSE((stored() + done.out + done.err).contains("hunter2"));
    EXPECT_THAT(done.err, Not(HasSubstr("login")));
    EXPECT_THAT(run("audit", {"--no-render"}, 2).err, HasSubstr("an earlier run logged in"));
}

TEST_F(JobCookies, ALoginGoesToNoOtherHostOrPort) {
    const Site other({{"*", page()}});
    const Site other_port({{"*", page()}}, site.address());
    site.route("/", page({other.url("/x"), other_port.url("/x")}));
    const std::string theirs = other.address() + "\tFALSE\t/\tFALSE\t0\tsid\t2\n";
    run("crawl", {"--cookies", file(line("sid", "1") + theirs), "--scope", "any", "--allow-net",
                  other.address()});
    EXPECT_THAT(sent_to("/"), ElementsAre("sid=1"));
    EXPECT_EQ(other.hits_to("/x").at(0).header("Cookie"), std::nullopt);
    EXPECT_EQ(other_port.hits_to("/x").at(0).header("Cookie"), std::nullopt);
}

TEST_F(JobCookies, ARenderedPageSeesItsOwnCookiesAndTheLogin) {
    site.route("/", setting(redirect("/app", 302), "way=in"));
    site.route("/app", setting({R"(<script>const all = document.cookie.split('; ').sort();
        fetch('/api?' + all.map((pair) => pair.split('=')[0]).join('+'),
              {headers: {'X-Token': all[0].split('=')[1]}})</script>)"},
                               "csrf=hunter2-renewed"));
    run("audit", {"--cookies", file("#HttpOnly_" + line("session", "hunter2-hidden") +
                                    line("csrf", "hunter2-first"))});
    const Hit call = site.hits_to("/api?csrf+way").at(0);
    EXPECT_EQ(call.header("X-Token"), "hunter2-renewed");
    EXPECT_THAT(
        split(call.header("Cookie").value(), ";"),
        testing::UnorderedElementsAre("session=hunter2-hidden", "csrf=hunter2-renewed", "way=in"));
    EXPECT_FALSE(stored().contains("hunter2"));
}

TEST_F(JobCookies, WarnsWhenTheLoginEnds) {
    const Response form{"<form><input type=password></form>"};
    for (const auto& [answer, sign] : std::vector<std::pair<Response, std::string>>{
             {redirect("/users/sign_in", 302), "redirects to a login page"},
             {setting(page(), "session=; Max-Age=0"), "the cookie \"session\" ended"},
             {{.status = 401}, "gave status 401"},
             {form, "3 pages in a row ask for a password"}}) {
        site.route("/", page({"/a", "/b", "/c"}));
        site.route("*", answer);
        site.route("/users/sign_in", form);
        std::filesystem::remove_all(amble.workspace());
        EXPECT_THAT(run("crawl", {"--cookies", file(line("session", "1"))}).err,
                    testing::ContainsRegex("the login to .* seems to have ended: .*" + sign));
    }
}

TEST_F(JobCookies, WarnsOfCookiesThatCannotLogIn) {
    EXPECT_THAT(run("watch", {"--cookies", file("a.test\tFALSE\t/\tFALSE\t0\tsid\t1"), "--urls",
                              amble.write("urls.txt", site.url("/"))})
                    .err,
                HasSubstr("holds no cookie for " + site.address()));
    EXPECT_THAT(run("watch", {"--cookies", file(line("sid", "1", 1000))}).err,
                HasSubstr("its cookies have expired"));
    EXPECT_THAT(sent_to("/"), Each(""));
}

TEST_F(JobCookies, ACookieInPlaceOfTheFileIsNotRepeated) {
    EXPECT_THAT(run("crawl", {"--cookies", "sid=hunter2"}, 2).err,
                testing::AllOf(HasSubstr("not a file"), Not(HasSubstr("hunter2"))));
}

}  // namespace
}  // namespace amble::test
