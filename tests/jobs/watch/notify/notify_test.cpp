#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/text.hpp"
#include "jobs/watch/digest/render.hpp"
#include "jobs/watch/digest/visits.hpp"
#include "jobs/watch/notify/message.hpp"
#include "support/name_server.hpp"
#include "support/process.hpp"
#include "support/site.hpp"

namespace amble {
namespace {

using test::busy_visit;
using test::Site;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The error's message, or nothing if the digest was delivered.
std::string send(const Channel& channel, const DeliveryOptions& options = {},
                 const Digest& digest = busy_visit()) {
    const Result<> sent = deliver(compose_message(channel, digest), channel, options);
    return sent ? "" : sent.error().message();
}

std::string output_of(const std::string& script, const Path& folder) {
    return std::string(trim(test::Process({"/bin/sh", "-c", script}, folder).wait().out));
}

bool has_ended(std::string_view pid) {
    const auto status = read_file(fmt::format("/proc/{}/stat", trim(pid)));
    return !status || status->contains(") Z ");
}

TEST(Channel, TheFormatIsGuessedFromTheHostUnlessGiven) {
    for (const auto& [url, format] : {
             std::pair{"https://hooks.slack.com/services/T/B/x", "slack"},
             {"https://canary.discord.com/api/webhooks/1/x", "discord"},
             {"https://discordapp.com/api/webhooks/1/x/slack", "slack"},
             {"https://ntfy.sh/topic", "ntfy"},
             {"https://ntfy.a.test/topic", "ntfy"},
             {"https://notdiscord.com/hooks.slack.com", "json"},
         }) {
        EXPECT_EQ(name_of(format_of({.url = url})), format) << url;
    }
    EXPECT_EQ(format_of({"https://ntfy.sh/x", *parse_webhook_format("JSON")}), WebhookFormat::json);
    EXPECT_THAT(parse_webhook_format("teams").error().cause, HasSubstr("\"teams\""));
}

TEST(Channel, BadSettingsAreFoundEarlyWithoutQuotingASecret) {
    for (const Channel& channel : std::vector<Channel>{
             WebhookChannel{.url = "hooks.test/hunter2"},
             WebhookChannel{.url = "file:///hunter2"},
             WebhookChannel{.url = "https://a.test/", .signing_key = "whsec_hunter2!"},
             ExecChannel{" "},
         }) {
        const Result<> checked = check_channel(channel);
        ASSERT_FALSE(checked);
        EXPECT_THAT(checked.error().message(), Not(HasSubstr("hunter2")));
        EXPECT_THAT(send(channel), HasSubstr(checked.error().cause));
    }
}

TEST(Channel, AStoredMessageHoldsNoSecret) {
    for (const Channel& channel : std::vector<Channel>{
             WebhookChannel{.url = "https://u:hunter2@a.test/hunter2", .signing_key = "hunter2"},
             MailChannel{.server = "smtp://u:hunter2@a.test", .to = {"a@b.test"}},
             ExecChannel{"TOKEN=hunter2 tell"},
         }) {
        const Message m = compose_message(channel, busy_visit());
        EXPECT_THAT(m.id + m.channel + m.subject + m.body + m.html + describe(channel),
                    Not(HasSubstr("hunter2")));
        EXPECT_EQ(m.id, compose_message(channel, busy_visit()).id);
        EXPECT_NE(m.id, compose_message(channel, busy_visit(13)).id);
    }
}

TEST(Channel, AStoredMessageFindsItsChannelOrItsOnlySuccessor) {
    const auto hook = [](const char* url) { return Channel(WebhookChannel{.url = url}); };
    const std::string key = channel_key(hook("https://a.test/1"));
    const std::vector both{hook("https://a.test/2"), hook("https://new:login@a.test/1")};
    EXPECT_EQ(find_channel(both, key), &both[1]);
    const std::vector<Channel> corrected{ExecChannel{"cat"}, hook("https://b.test/")};
    EXPECT_EQ(find_channel(corrected, key), &corrected[1]);
    EXPECT_EQ(find_channel({hook("https://a.test/2"), hook("https://a.test/3")}, key), nullptr);
    EXPECT_EQ(find_channel({hook("https://ntfy.sh/other-format")}, key), nullptr);
}

TEST(Webhook, IsOnePostOfTheJson) {
    const Site site({{"*", {.status = 204}}});
    const WebhookChannel hook{.url = "http://u:p%40@" + site.url("/in").substr(7)};
    EXPECT_EQ(send(hook, {.user_agent = "Amble/1 (+https://a.test)"}), "");
    ASSERT_THAT(site.paths(), ElementsAre("/in"));
    const test::Hit hit = site.hits().at(0);
    EXPECT_EQ(hit.method, "POST");
    EXPECT_EQ(hit.body, digest_as_json(busy_visit()));
    EXPECT_EQ(hit.header("Content-Type"), "application/json");
    EXPECT_EQ(hit.header("User-Agent"), "Amble/1 (+https://a.test)");
    EXPECT_EQ(hit.header("Authorization"), "Basic dTpwQA==");
    EXPECT_EQ(hit.header("webhook-id"), compose_message(hook, busy_visit()).id);
    EXPECT_EQ(hit.header("webhook-signature"), std::nullopt);
}

TEST(Webhook, IsLookedUpByTheJobsOwnResolver) {
    const Site site({{"*", {.status = 204}}});
    const test::NameServer names{{{"hooks.test", site.address()}}};
    const auto hook_at = [&](std::string_view host) {
        return WebhookChannel{.url = fmt::format("http://{}:{}/in", host, site.port())};
    };
    EXPECT_EQ(send(hook_at("hooks.test"), {.dns_servers = names.address()}), "");
    const FixedAnswer fixed = FixedAnswer::parse("*.test=" + site.address()).value();
    EXPECT_EQ(send(hook_at("chat.test"), {.fixed_answers = {fixed}}), "");
    EXPECT_THAT(send(hook_at("typo.test"), {.dns_servers = names.address()}),
                HasSubstr("cannot look it up"));
    EXPECT_THAT(site.paths(), ElementsAre("/in", "/in"));
}

TEST(Webhook, TakesEachServicesShape) {
    const Site site({{"*", test::plain("ok")}});
    for (const auto format : {WebhookFormat::slack, WebhookFormat::discord, WebhookFormat::ntfy}) {
        EXPECT_EQ(send(WebhookChannel{site.url("/in"), format}), "");
    }
    EXPECT_EQ(send(WebhookChannel{site.url("/in"), WebhookFormat::ntfy}, {}, test::hostile_visit()),
              "");
    const auto hits = site.hits();
    EXPECT_EQ(hits.at(0).body, digest_for_slack(busy_visit()));
    EXPECT_EQ(hits.at(1).body, digest_for_discord(busy_visit()));
    EXPECT_EQ(hits.at(2).body, digest_for_ntfy(busy_visit()));
    EXPECT_EQ(hits.at(2).header("Title"), headline(busy_visit()));
    EXPECT_THAT(hits.at(3).header("Title").value(), testing::StartsWith("=?UTF-8?B?"));
}

TEST(Webhook, ItsSignatureIsWhatOpensslComputes) {
    const Site site({{"*", test::plain("ok")}});
    for (const char* key : {"whsec_c2VjcmV0IGtleQ==", "secret key"}) {
        EXPECT_EQ(send(WebhookChannel{.url = site.url("/in"), .signing_key = key}), "");
        const test::Hit hit = site.hits().back();
        const test::TempDir folder;
        folder.write("signed", fmt::format("{}.{}.{}", hit.header("webhook-id").value(),
                                           hit.header("webhook-timestamp").value(), hit.body));
        EXPECT_EQ(
            hit.header("webhook-signature"),
            "v1," + output_of("openssl dgst -sha256 -hmac 'secret key' -binary signed | base64",
                              folder.path()));
        const Time signed_at(std::chrono::seconds(std::stoll(*hit.header("webhook-timestamp"))));
        EXPECT_LT(std::chrono::abs(wall_time() - signed_at), 5min);
    }
}

TEST(Webhook, FailsOnAnythingBut2xxAndKeepsItsPathSecret) {
    Site site({{"/elsewhere", test::plain("ok")}});
    const WebhookChannel hook{.url = site.url("/hunter2")};
    const std::vector<std::pair<test::Response, std::string>> cases = {
        {{.status = 500}, "HTTP 500"},
        {{.body = "Cannot POST /hunter2", .status = 404}, "HTTP 404"},
        {test::redirect("/elsewhere", 307), "redirects are not followed"},
        {{.raw = ""}, "Empty reply"},
        {{.raw = "hunter2\r\n\r\n"}, "the webhook at"},
    };
    for (const auto& [response, cause] : cases) {
        site.route("/hunter2", response);
        EXPECT_THAT(send(hook),
                    AllOf(HasSubstr(cause), HasSubstr(site.address()), Not(HasSubstr("hunter2"))));
    }
    EXPECT_EQ(site.paths(), std::vector<std::string>(cases.size(), "/hunter2"));
    EXPECT_THAT(send(WebhookChannel{.url = "http://127.0.0.1:1/hunter2"}),
                AllOf(HasSubstr("cannot connect"), Not(HasSubstr("hunter2"))));
}

TEST(Webhook, WaitsForTheStatusOnly) {
    const Site site(
        {{"/silent", {.hold = 2s}}, {"/slow", {.body = std::string(10'000, 'x'), .drip = 20ms}}});
    const WebhookChannel silent{.url = site.url("/silent")};
    EXPECT_THAT(send(silent, {.timeout = 100ms}), HasSubstr("timed out after 100 ms"));
    EXPECT_THAT(send(silent, {.interrupted = [] { return true; }}), HasSubstr("interrupted"));
    EXPECT_EQ(send(WebhookChannel{.url = site.url("/slow")}), "");
}

// NOLINTBEGIN(concurrency-mt-unsafe): the servers' threads never read the environment.
TEST(Webhook, UsesAProxyOnlyAsGiven) {
    const Site site({{"*", test::plain("ok")}});
    const Site proxy({{"*", test::plain("ok")}});
    const WebhookChannel hook{.url = site.url("/in")};
    setenv("http_proxy", proxy.url().c_str(), 1);
    EXPECT_EQ(send(hook), "");
    unsetenv("http_proxy");
    EXPECT_THAT(proxy.hits(), IsEmpty());

    setenv("no_proxy", "*", 1);
    EXPECT_EQ(send(hook, {.proxy = proxy.url()}), "");
    unsetenv("no_proxy");
    EXPECT_EQ(proxy.hits().size(), 1);
    EXPECT_EQ(site.hits().size(), 1);
}
// NOLINTEND(concurrency-mt-unsafe)

TEST(Exec, GetsTheJsonOnItsInput) {
    const test::TempDir folder;
    const Path got = folder.path() / "got";
    EXPECT_EQ(send(ExecChannel{"cat > " + got.string()}, {}, test::hostile_visit()), "");
    EXPECT_EQ(read_file(got), digest_as_json(test::hostile_visit()) + "\n");
}

TEST(Exec, WritesToStderrOnly) {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const std::string error = send(ExecChannel{"echo out; echo err >&2"});
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "out\nerr\n");
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
    EXPECT_EQ(error, "");
}

TEST(Exec, ItsStatusDecidesWhetherOrNotItReads) {
    EXPECT_EQ(send(ExecChannel{"true"}, {}, test::flooded_visit(5'000)), "");
    EXPECT_THAT(send(ExecChannel{"exit 7"}), HasSubstr("exited with status 7"));
    EXPECT_THAT(send(ExecChannel{"/no/such/program 2>&-"}), HasSubstr("program exists"));
}

TEST(Exec, StartsWithDefaultSignalsAndNoneOfOurFiles) {
    // The test program ignores SIGPIPE.
    EXPECT_THAT(send(ExecChannel{"kill -PIPE $$"}), HasSubstr("ended by signal 13"));

    sigset_t blocked{};
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    EXPECT_THAT(send(ExecChannel{"exec python3 -c 'import os; os.kill(os.getpid(), 10)'"}),
                HasSubstr("ended by signal 10"));
    pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);

    const Descriptor inheritable(fcntl(STDERR_FILENO, F_DUPFD, 50));
    EXPECT_EQ(send(ExecChannel{fmt::format("test ! -e /proc/$$/fd/{}", inheritable.get())}), "");
}

TEST(Exec, OneThatHangsIsKilledWithItsChildren) {
    EXPECT_THAT(send(ExecChannel{"trap '' TERM; sleep 600"}, {.timeout = 100ms}),
                HasSubstr("timed out after 100 ms"));

    const test::TempDir folder;
    const Path pid = folder.write("pid", "");
    const auto has_started = [&] { return read_file(pid)->ends_with('\n'); };
    EXPECT_THAT(send(ExecChannel{"sleep 600 & echo $! > " + pid.string() + "; wait"},
                     {.interrupted = has_started}),
                HasSubstr("interrupted"));
    EXPECT_NO_THROW(test::wait_until([&] { return has_ended(*read_file(pid)); }));
}

}  // namespace
}  // namespace amble
