#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "jobs/watch/digest/visits.hpp"
#include "jobs/watch/notify/message.hpp"
#include "support/mail_server.hpp"

namespace amble {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class MailServer : public test::MailServer {
public:
    using test::MailServer::MailServer;

    DeliveryOptions trusted() const { return {.ca_file = certificate()}; }
};

MailChannel with_login(std::string server) {
    return {.server = std::move(server),
            .to = {"me@b.test"},
            .user = "bot@a.test",
            .password = "p@ss word"};
}

/// The error's message, or nothing if the mail went.
std::string send(const MailChannel& mail, const DeliveryOptions& options) {
    const Result<> sent = deliver(compose_message(mail, test::busy_visit()), mail, options);
    return sent ? "" : sent.error().message();
}

TEST(Mail, GoesOverStarttlsWithALogin) {
    const MailServer server("starttls", 587);
    MailChannel channel = with_login("smtp://localhost");
    channel.from = "Wächter <bot@a.test>";
    channel.to = {R"("Doe, J." <j@b.test>, k@b.test)", "l@b.test"};
    const Message message = compose_message(channel, test::busy_visit());
    or_throw(deliver(message, channel, server.trusted()));

    const json mail = server.mails().at(0);
    EXPECT_EQ(mail["tls"], true);
    EXPECT_EQ(mail["logged_in"], true);
    EXPECT_EQ(mail["sender"], "bot@a.test");
    EXPECT_EQ(mail["recipients"], json({"j@b.test", "k@b.test", "l@b.test"}));
    EXPECT_EQ(mail["headers"]["From"], "Wächter <bot@a.test>");
    EXPECT_EQ(mail["headers"]["To"], R"("Doe, J." <j@b.test>, k@b.test, l@b.test)");
    EXPECT_EQ(mail["headers"]["Subject"], message.subject);
    EXPECT_EQ(mail["headers"]["Message-ID"], "<" + message.id + "@a.test>");
    EXPECT_EQ(mail["type"], "multipart/alternative");
    EXPECT_EQ(mail["parts"]["text/plain"], message.body);
    EXPECT_EQ(mail["parts"]["text/html"], message.html);
}

TEST(Mail, GoesOverImplicitTlsWithTheLoginFromItsUrl) {
    const MailServer server("smtps", 465);
    EXPECT_EQ(send({.server = "SMTPS://bot%40a.test:p%40ss%20word@127.0.0.1/", .to = {"me@b.test"}},
                   server.trusted()),
              "");
    const json mail = server.mails().at(0);
    EXPECT_EQ(mail["tls"], true);
    EXPECT_EQ(mail["logged_in"], true);
    EXPECT_EQ(mail["headers"]["From"], "amble <me@b.test>");
}

TEST(Mail, NeedsATrustedCertificateForTheRightName) {
    const MailServer starttls("starttls", 2587);
    const MailServer smtps("smtps", 2465);
    for (const char* url : {"smtp://mail.localhost:2587", "smtps://localhost:2465"}) {
        EXPECT_THAT(send(with_login(url), {}), HasSubstr("certificate is not trusted"));
    }
    EXPECT_THAT(send(with_login("smtps://other.localhost:2465"), smtps.trusted()),
                HasSubstr("certificate is not trusted"));
    EXPECT_THAT(starttls.mails(), IsEmpty());
    EXPECT_THAT(smtps.mails(), IsEmpty());
}

TEST(Mail, GoesThroughTheMachinesOwnServerAsItIsInstalled) {
    const MailServer server("starttls", 25);
    EXPECT_EQ(send(with_login("smtp://localhost"), {}), "");
    EXPECT_EQ(server.mails().at(0)["tls"], true);
    EXPECT_THAT(server.mails().at(0)["helo"],
                testing::MatchesRegex("[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)+"));
}

TEST(Mail, OneRefusedRecipientDoesNotStopTheOthersAndOneThatIsBusyGetsItLater) {
    const MailServer server("plain", 2025);
    const MailChannel channel{.server = "smtp://localhost:2025",
                              .to = {"a@nowhere.test", "b@b.test", "c@busy.test"}};
    Message message = compose_message(channel, test::busy_visit());
    DeliveryReport report;
    or_throw(deliver(message, channel, {}, &report));
    EXPECT_EQ(server.mails().at(0)["recipients"], json({"b@b.test"}));
    EXPECT_THAT(report.refusals,
                testing::ElementsAre("a@nowhere.test did not get it (550 no such mailbox)",
                                     HasSubstr("c@busy.test")));
    message.only_to = report.deferred;
    EXPECT_THAT(deliver(message, channel, {}).error().message(), HasSubstr("450 try later"));
    EXPECT_EQ(server.mails().size(), 1);
}

TEST(Mail, IsPlainOnlyOnLoopbackOrWhenAllowed) {
    const MailServer server("plain", 2025);
    // libcurl takes this name to loopback, but to amble it is a host like any other.
    MailChannel remote = with_login("smtp://mail.localhost:2025");
    EXPECT_THAT(send(remote, {}), HasSubstr("offers no STARTTLS"));
    EXPECT_THAT(server.mails(), IsEmpty());
    remote.allow_plain = true;
    EXPECT_EQ(send(remote, {}), "");
    EXPECT_EQ(send(with_login("smtp://127.0.0.1:2025"), {}), "");
    EXPECT_EQ(server.mails().size(), 2);
}

TEST(Mail, ARefusalSaysWhyAndKeepsThePassword) {
    const MailServer server("starttls", 2587);
    EXPECT_EQ(send({.server = "smtp://bot:hunter2@localhost:2587", .to = {"me@b.test"}},
                   server.trusted()),
              "the mail server localhost:2587: it refused the login; check the user and password");
    MailChannel channel = with_login("smtp://localhost:2587");
    channel.to = {"me@nowhere.test"};
    EXPECT_THAT(send(channel, server.trusted()), HasSubstr("550 no such mailbox"));
    EXPECT_THAT(send(with_login("smtp://localhost:2588"), {}), HasSubstr("cannot connect"));
    EXPECT_THAT(server.mails(), IsEmpty());
}

TEST(Mail, AnyTextArrivesAsItWasAndAddsNoHeader) {
    const MailServer server("plain", 2025);
    const MailChannel channel{.server = "smtp://localhost:2025", .to = {"me@b.test"}};
    const Message message{
        .id = "msg_1",
        .subject =
            "日本語のページが変わりました、確認してください 🎉 =?UTF-8?B?eA==?=\r\nBcc: x@c.test",
        .body = "é=41 \n.\n..\n--=_amble--\n" + std::string(75, 'x') + ".\n" +
                std::string(2000, '.') + "\n",
    };
    or_throw(deliver(message, channel, {}));

    const json mail = server.mails().at(0);
    EXPECT_EQ(mail["headers"]["Subject"], printable(message.subject));
    EXPECT_FALSE(mail["headers"].contains("Bcc"));
    EXPECT_EQ(mail["parts"], json({{"text/plain", message.body}}));
    EXPECT_EQ(mail["ascii"], true);
    EXPECT_LE(mail["longest_line"], 76);
}

TEST(Mail, BadSettingsAreBadInput) {
    const std::string server = "smtp://a.test";
    const std::vector<std::pair<MailChannel, std::string>> cases = {
        {{.server = "mail.test:587", .to = {"a@b.test"}}, "not an smtp or smtps URL"},
        {{.server = "imap://u:hunter2@a.test", .to = {"a@b.test"}}, "not an smtp or smtps URL"},
        {{.server = "smtp://u:hunter2@a.test:99999", .to = {"a@b.test"}}, "not an smtp"},
        {{.server = server}, "no recipient"},
        {{.server = server, .to = {""}}, "not a mail address"},
        {{.server = server, .to = {"a@b.test, nobody"}}, "\"nobody\" is not a mail address"},
        {{.server = server, .to = {"a@b.test>\r\nRCPT TO:<c@d.test>"}}, "not a mail address"},
        {{.server = server, .from = "a@b.test,c@d.test", .to = {"a@b.test"}}, "more than one"},
        {{.server = server, .to = {"a@b.test"}, .password = "hunter2"}, "no user"},
    };
    for (const auto& [channel, cause] : cases) {
        const Result<> checked = check_channel(channel);
        ASSERT_FALSE(checked) << cause;
        EXPECT_EQ(checked.error().kind, Error::Kind::bad_input);
        EXPECT_THAT(checked.error().message(), AllOf(HasSubstr(cause), Not(HasSubstr("hunter2"))));
    }
}

}  // namespace
}  // namespace amble
